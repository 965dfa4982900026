import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.Locale;
import java.util.Properties;
import java.util.Set;
import java.util.TimeZone;

/**
 * Calls a project for one test after another.
 *
 * The arguments are the class; the folder in which inputs arrive; the folder for the outputs, which holds
 * the working folder; the name of the project's input folder; "action" or "main"; and the arguments of main.
 *
 * Each line of standard input names an input. The answer is a line with the test's exit code. If a test
 * leaves the JVM unfit for another, the JVM exits with that code instead.
 */
public final class GamebatchLauncher {
    /** Loads a project's classes anew, so that their static fields are fresh. */
    private static final class TestLoader extends URLClassLoader {
        TestLoader() {
            super(new URL[] {GamebatchLauncher.class.getProtectionDomain().getCodeSource().getLocation()},
                    getSystemClassLoader().getParent());
        }

        @Override
        protected Class<?> loadClass(final String name, final boolean resolve) throws ClassNotFoundException {
            // Loading Jackson is most of what a test costs, and it holds nothing of a game.
            return name.startsWith("com.fasterxml.") ? getSystemClassLoader().loadClass(name)
                    : super.loadClass(name, resolve);
        }
    }

    public static void main(final String[] args) throws Exception {
        BufferedReader requests = new BufferedReader(new InputStreamReader(System.in, "UTF-8"));
        PrintStream answers = System.out;
        Locale locale = Locale.getDefault();
        TimeZone zone = TimeZone.getDefault();
        Properties properties = System.getProperties();
        Set<Thread> threads = Thread.getAllStackTraces().keySet();
        File output = new File(args[2], "output.json");
        boolean callsMain = args[4].equals("main");
        String[] patterns = Arrays.copyOfRange(args, 5, args.length);
        String all = callsMain ? String.join(" ", patterns) : "{name} {output}";
        File written = all.contains("{output}") ? output : new File(args[2], "stdout.json");
        for (String name = requests.readLine(); name != null; name = requests.readLine()) {
            Locale.setDefault(locale);
            TimeZone.setDefault(zone);
            System.setProperties((Properties) properties.clone());
            File input = new File(args[3], name);
            furnish(new File(args[1], name), input, output);
            boolean isNamed = all.contains("{input}") || all.contains("{name}");
            System.setIn(new ByteArrayInputStream(isNamed ? new byte[0] : Files.readAllBytes(input.toPath())));
            String[] arguments = patterns.clone();
            for (int at = 0; at < arguments.length; at++) {
                arguments[at] = arguments[at].replace("{output}", output.getPath()).replace("{name}", name)
                        .replace("{input}", input.getPath());
            }
            Throwable failure;
            try (PrintStream out = stream(args[2], "stdout.json");
                    PrintStream err = stream(args[2], "stderr.json");
                    TestLoader loader = new TestLoader()) {
                System.setOut(out);
                System.setErr(err);
                failure = callsMain ? run(loader, args[0], "main", (Object) arguments)
                        : run(loader, args[0], "action", name, output.getPath());
                boolean hasStrays = !threads.containsAll(Thread.getAllStackTraces().keySet());
                // A project that has written nothing may do so in a shutdown hook.
                if (hasStrays || failure instanceof Error || (failure == null && written.length() == 0)) {
                    System.exit(failure == null ? 0 : 1);
                }
            }
            Thread.interrupted();
            answers.println("\ngamebatch " + (failure == null ? 0 : 1));
            answers.flush();
        }
    }

    /** Leave nothing of an earlier test, and put this one's input where the course has it. */
    private static void furnish(final File arrived, final File input, final File output) throws IOException {
        empty(new File(output.getParentFile(), "tmp"));
        empty(new File(output.getParentFile(), "project"));
        input.getParentFile().mkdir();
        new File("result").mkdir();
        Files.copy(arrived.toPath(), input.toPath());
        // The course's own main method creates the file before it calls action.
        output.createNewFile();
    }

    private static void empty(final File folder) throws IOException {
        for (File file : folder.listFiles()) {
            if (file.isDirectory() && !Files.isSymbolicLink(file.toPath())) {
                empty(file);
            }
            Files.delete(file.toPath());
        }
    }

    private static PrintStream stream(final String folder, final String name) throws IOException {
        return new PrintStream(new FileOutputStream(new File(folder, name)), true, "UTF-8");
    }

    private static void dropOurFrames(final Throwable failure) {
        StackTraceElement[] frames = failure.getStackTrace();
        int end = frames.length;
        while (end > 0 && frames[end - 1].getClassName().matches("GamebatchLauncher|.*\\.reflect\\..*")) {
            end--;
        }
        failure.setStackTrace(Arrays.copyOf(frames, end));
    }

    /** Gives what the project threw, or null. */
    private static Throwable run(final ClassLoader loader, final String mainClass, final String method,
            final Object... arguments) {
        PrintStream err = System.err;
        try {
            Thread.currentThread().setContextClassLoader(loader);
            Class<?> main = Class.forName(mainClass, true, loader);
            Class<?>[] types = new Class<?>[arguments.length];
            Arrays.fill(types, arguments[0].getClass());
            Method action = main.getDeclaredMethod(method, types);
            action.setAccessible(true);
            Object instance = null;
            if (!Modifier.isStatic(action.getModifiers())) {
                Constructor<?> constructor = main.getDeclaredConstructor();
                constructor.setAccessible(true);
                instance = constructor.newInstance();
            }
            action.invoke(instance, arguments);
            return null;
        } catch (Throwable thrown) {
            Throwable failure = thrown instanceof InvocationTargetException ? thrown.getCause() : thrown;
            dropOurFrames(failure);
            err.print("Exception in thread \"main\" ");
            failure.printStackTrace(err);
            if (failure instanceof NoClassDefFoundError && failure.getCause() instanceof ClassNotFoundException) {
                err.println("a library is missing: no jar has " + failure.getCause().getMessage()
                        + "; put its jar in lib/, or give --classpath");
            }
            return failure;
        }
    }
}
