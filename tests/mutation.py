"""Seeded damage to JSON values."""

import copy

ODD_VALUES = [
    None,
    True,
    False,
    0,
    1,
    2,
    -1,
    4,
    7,
    2**31,
    1.5,
    "",
    "x",
    "Goliath",
    "Lord Royce",
    [],
    {},
    [[]],
]


def places(value):
    """Every (container, key) inside a value."""
    keys = value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ()
    for key in keys:
        yield value, key
        yield from places(value[key])


def mutated(original, rng, odd_values=ODD_VALUES):
    value = copy.deepcopy(original)
    spots = list(places(value))
    (container, key), (donor, donor_key) = rng.choice(spots), rng.choice(spots)
    way = rng.randrange(4)
    if way == 0:
        del container[key]
    elif way == 1:
        container[key] = copy.deepcopy(rng.choice(odd_values))
    else:
        moved_key = way == 2 and isinstance(container, dict) and isinstance(donor, dict)
        container[donor_key if moved_key else key] = copy.deepcopy(donor[donor_key])
    return value
