package game;

public final class Refused extends Exception {
    private Refused(final String message) {
        super(message);
    }

    static void when(final boolean condition, final String message) throws Refused {
        if (condition) {
            throw new Refused(message);
        }
    }
}
