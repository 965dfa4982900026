package fileio;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.List;

/** A scenario in the plain format. */
public final class Input {
    public Decks playerOneDecks;
    public Decks playerTwoDecks;
    public List<Script> games;

    public static final class Decks {
        public List<List<Printed>> decks;
    }

    public static final class Printed {
        public int mana;
        public int attackDamage;
        public int health;
        public String description;
        public List<String> colors;
        public String name;
    }

    public static final class Script {
        public Start startGame;
        public List<Action> actions;
    }

    public static final class Start {
        public int playerOneDeckIdx;
        public int playerTwoDeckIdx;
        public int shuffleSeed;
        public Printed playerOneHero;
        public Printed playerTwoHero;
        public int startingPlayer;
    }

    @JsonInclude(JsonInclude.Include.NON_NULL)
    public static final class Action {
        public String command;
        public Integer handIdx;
        public Position cardAttacker;
        public Position cardAttacked;
        public Integer affectedRow;
        public Integer playerIdx;
        public Integer x;
        public Integer y;
    }

    public static final class Position {
        public int x;
        public int y;
    }
}
