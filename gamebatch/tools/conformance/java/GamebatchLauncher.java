import java.io.File;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;

/** Calls a project's Main.action, public or not. The arguments are the class, the input and the output. */
public final class GamebatchLauncher {
    public static void main(final String[] args) throws Exception {
        Class<?> main = Class.forName(args[0]);
        Method action = main.getDeclaredMethod("action", String.class, String.class);
        action.setAccessible(true);
        int code = 0;
        try {
            Object instance = null;
            if (!Modifier.isStatic(action.getModifiers())) {
                Constructor<?> constructor = main.getDeclaredConstructor();
                constructor.setAccessible(true);
                instance = constructor.newInstance();
            }
            action.invoke(instance, new File(args[1]).getName(), args[2]);
        } catch (InvocationTargetException wrapped) {
            System.err.print("Exception in thread \"main\" ");
            wrapped.getCause().printStackTrace();
            code = 1;
        }
        System.out.flush();
        // A thread that the project left running must not keep the run alive.
        System.exit(code);
    }
}
