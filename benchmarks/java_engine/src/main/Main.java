package main;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import fileio.Input;
import game.Game;
import java.io.File;
import java.io.IOException;

/** An engine for the lite edition, laid out as the course's projects are. It keeps the wins in a static field. */
public final class Main {
    private static final int[] WINS = new int[2];

    private Main() {
    }

    public static void action(final String name, final String outputPath) throws IOException {
        ObjectMapper mapper = new ObjectMapper().disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES);
        Input input = mapper.readValue(new File("input/" + name), Input.class);
        ArrayNode output = mapper.createArrayNode();
        for (Input.Script script : input.games) {
            Game game = new Game(input, script.startGame, WINS);
            for (Input.Action action : script.actions) {
                new Entries(mapper, game).perform(action).ifPresent(output::add);
            }
        }
        mapper.writerWithDefaultPrettyPrinter().writeValue(new File(outputPath), output);
    }
}
