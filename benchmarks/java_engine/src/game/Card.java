package game;

import fileio.Input;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A minion or a hero. */
public final class Card {
    final Input.Printed printed;
    final boolean isHero;
    int attack;
    int health;
    boolean frozen;
    boolean spent;

    Card(final Input.Printed printed, final boolean isHero) {
        this.printed = printed;
        this.isHero = isHero;
        attack = printed.attackDamage;
        health = isHero ? 30 : printed.health;
    }

    boolean is(final String... names) {
        return List.of(names).contains(printed.name);
    }

    boolean isTank() {
        return is("Goliath", "Warden");
    }

    Map<String, Object> shown() {
        Map<String, Object> shown = new LinkedHashMap<>();
        shown.put("mana", printed.mana);
        if (!isHero) {
            shown.put("attackDamage", attack);
        }
        shown.put("health", health);
        shown.put("description", printed.description);
        shown.put("colors", printed.colors);
        shown.put("name", printed.name);
        return shown;
    }
}
