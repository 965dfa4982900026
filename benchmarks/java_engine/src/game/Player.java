package game;

import fileio.Input;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;

final class Player {
    final List<Card> deck = new ArrayList<>();
    final List<Card> hand = new ArrayList<>();
    final Card hero;
    int mana;

    Player(final List<Input.Printed> cards, final Input.Printed hero, final int seed) {
        cards.forEach(card -> deck.add(new Card(card, false)));
        Collections.shuffle(deck, new Random(seed));
        this.hero = new Card(hero, true);
    }
}
