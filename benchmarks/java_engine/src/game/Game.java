package game;

import fileio.Input;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One game. Players are 0 and 1 here. */
public final class Game {
    private static final String FROZEN = "Attacker card is frozen.";
    private static final String SPENT = "Attacker card has already attacked this turn.";
    private static final String NOT_TANK = "Attacked card is not of type 'Tank'.";
    private static final String NOT_ENEMY = "Attacked card does not belong to the enemy.";

    private final List<List<Card>> table =
            List.of(new ArrayList<>(), new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
    private final Player[] players;
    private final int[] wins;
    private final int first;
    private int turn;
    private int round;

    public Game(final Input input, final Input.Start start, final int[] wins) {
        players = new Player[] {
            new Player(input.playerOneDecks.decks.get(start.playerOneDeckIdx), start.playerOneHero, start.shuffleSeed),
            new Player(input.playerTwoDecks.decks.get(start.playerTwoDeckIdx), start.playerTwoHero, start.shuffleSeed),
        };
        this.wins = wins;
        first = start.startingPlayer - 1;
        turn = first;
        startRound();
    }

    /** Gives the words that end the game, if the move does. */
    public String move(final Input.Action action) throws Refused {
        switch (action.command) {
            case "endPlayerTurn" -> endTurn();
            case "placeCard" -> place(action.handIdx);
            case "cardUsesAttack" -> attack(at(action.cardAttacker), action.cardAttacked);
            case "cardUsesAbility" -> useAbility(at(action.cardAttacker), action.cardAttacked);
            case "useAttackHero" -> attackHero(at(action.cardAttacker));
            default -> useHero(action.affectedRow);
        }
        table.forEach(row -> row.removeIf(card -> card.health <= 0));
        if (players[1 - turn].hero.health > 0) {
            return null;
        }
        wins[turn]++;
        return "Player " + (turn == 0 ? "one" : "two") + " killed the enemy hero.";
    }

    public Object answer(final Input.Action action) {
        Player player = action.playerIdx == null ? null : players[action.playerIdx - 1];
        return switch (action.command) {
            case "getPlayerDeck" -> shown(player.deck.stream());
            case "getCardsInHand" -> shown(player.hand.stream());
            case "getPlayerHero" -> player.hero.shown();
            case "getPlayerMana" -> player.mana;
            case "getPlayerTurn" -> turn + 1;
            case "getCardsOnTable" -> table.stream().map(row -> shown(row.stream())).collect(Collectors.toList());
            case "getFrozenCardsOnTable" -> shown(table.stream().flatMap(List::stream).filter(card -> card.frozen));
            case "getCardAtPosition" -> action.y < table.get(action.x).size()
                    ? table.get(action.x).get(action.y).shown() : "No card available at that position.";
            case "getPlayerOneWins" -> wins[0];
            case "getPlayerTwoWins" -> wins[1];
            default -> wins[0] + wins[1];
        };
    }

    private static Object shown(final Stream<Card> cards) {
        return cards.map(Card::shown).collect(Collectors.toList());
    }

    private Card at(final Input.Position position) {
        return table.get(position.x).get(position.y);
    }

    private boolean isOwn(final int row) {
        return row >= 2 == (turn == 0);
    }

    private boolean isGuarded() {
        return table.get(turn == 0 ? 1 : 2).stream().anyMatch(Card::isTank);
    }

    private void startRound() {
        round++;
        for (Player player : players) {
            player.mana += Math.min(round, 10);
            if (!player.deck.isEmpty()) {
                player.hand.add(player.deck.remove(0));
            }
        }
    }

    private void endTurn() {
        for (int row = 0; row < table.size(); row++) {
            for (Card card : isOwn(row) ? table.get(row) : List.<Card>of()) {
                card.frozen = false;
                card.spent = false;
            }
        }
        players[turn].hero.spent = false;
        turn = 1 - turn;
        if (turn == first) {
            startRound();
        }
    }

    private void place(final int index) throws Refused {
        Player player = players[turn];
        Card card = player.hand.get(index);
        int ownRow = card.isTank() || card.is("The Ripper", "Miraj") ? 2 : 3;
        List<Card> row = table.get(turn == 0 ? ownRow : 3 - ownRow);
        Refused.when(card.printed.mana > player.mana, "Not enough mana to place card on table.");
        Refused.when(row.size() >= 5, "Cannot place card on table since row is full.");
        player.mana -= card.printed.mana;
        row.add(player.hand.remove(index));
    }

    private void attack(final Card attacker, final Input.Position aim) throws Refused {
        Refused.when(isOwn(aim.x), NOT_ENEMY);
        Refused.when(attacker.spent, SPENT);
        Refused.when(attacker.frozen, FROZEN);
        Refused.when(isGuarded() && !at(aim).isTank(), NOT_TANK);
        at(aim).health -= attacker.attack;
        attacker.spent = true;
    }

    private void useAbility(final Card user, final Input.Position aim) throws Refused {
        Card target = at(aim);
        boolean isFriendly = user.is("Disciple");
        Refused.when(user.frozen, FROZEN);
        Refused.when(user.spent, SPENT);
        Refused.when(isFriendly && !isOwn(aim.x), "Attacked card does not belong to the current player.");
        Refused.when(!isFriendly && isOwn(aim.x), NOT_ENEMY);
        Refused.when(!isFriendly && isGuarded() && !target.isTank(), NOT_TANK);
        int health = target.health;
        if (isFriendly) {
            target.health += 2;
        } else if (user.is("The Ripper")) {
            target.attack = Math.max(0, target.attack - 2);
        } else if (user.is("Miraj")) {
            target.health = user.health;
            user.health = health;
        } else {
            target.health = target.attack;
            target.attack = health;
        }
        user.spent = true;
    }

    private void attackHero(final Card attacker) throws Refused {
        Refused.when(attacker.frozen, FROZEN);
        Refused.when(attacker.spent, SPENT);
        Refused.when(isGuarded(), NOT_TANK);
        players[1 - turn].hero.health -= attacker.attack;
        attacker.spent = true;
    }

    private void useHero(final int index) throws Refused {
        Player player = players[turn];
        Card hero = player.hero;
        boolean isHostile = hero.is("Lord Royce", "Empress Thorina");
        Refused.when(hero.printed.mana > player.mana, "Not enough mana to use hero's ability.");
        Refused.when(hero.spent, "Hero has already attacked this turn.");
        Refused.when(isHostile && isOwn(index), "Selected row does not belong to the enemy.");
        Refused.when(!isHostile && !isOwn(index), "Selected row does not belong to the current player.");
        player.mana -= hero.printed.mana;
        hero.spent = true;
        List<Card> row = table.get(index);
        switch (hero.printed.name) {
            case "Lord Royce" -> row.forEach(card -> card.frozen = true);
            case "King Mudface" -> row.forEach(card -> card.health++);
            case "General Kocioraw" -> row.forEach(card -> card.attack++);
            default -> row.stream().max(Comparator.comparingInt(card -> card.health)).ifPresent(row::remove);
        }
    }
}
