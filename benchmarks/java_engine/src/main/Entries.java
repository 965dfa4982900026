package main;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import fileio.Input;
import game.Game;
import game.Refused;
import java.util.Optional;

/** Turns what a game does into the entries of the output. */
record Entries(ObjectMapper mapper, Game game) {
    Optional<ObjectNode> perform(final Input.Action action) {
        ObjectNode echo = mapper.valueToTree(action);
        if (action.command.startsWith("get")) {
            return Optional.of(echo.set("output", mapper.valueToTree(game.answer(action))));
        }
        try {
            return Optional.ofNullable(game.move(action)).map(words -> mapper.createObjectNode().put("gameEnded", words));
        } catch (Refused refusal) {
            return Optional.of(echo.put("error", refusal.getMessage()));
        }
    }
}
