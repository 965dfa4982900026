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
        // The course's own main method creates the file before it calls action.
        new File(args[2]).createNewFile();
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
            if (wrapped.getCause() instanceof NoClassDefFoundError
                    && wrapped.getCause().getCause() instanceof ClassNotFoundException) {
                System.err.println("a library is missing: no jar has " + wrapped.getCause().getCause().getMessage()
                        + "; put its jar in lib/, or give --classpath");
            }
            code = 1;
        }
        System.out.flush();
        // A thread that the project left running must not keep the run alive.
        System.exit(code);
    }
}
