"""Wars set up in a line or two."""

from shared.games.percy import levelfile
from shared.games.percy.arena import Level, Start, cell_at, place
from shared.games.percy.game import GAME
from shared.simulation import ENTROPY, OWNER, Event


def new_war(seats=2, seed=0, content=None, **options):
    recipe = GAME.recipe(seats=seats, seed=seed, options=options, content=content)
    return GAME.create(recipe)


def answer(percy, value=b"", entropy=0):
    inputs = [b""] * (percy.terms.seats + 1)
    inputs[OWNER] = value
    percy.step(inputs, [Event(ENTROPY, value=entropy)])


def level_of(tanks, blocks=(), each=1):
    """`tanks` are (x, y, one of NESW), by colour and then by shade."""
    starts = [
        Start(*divmod(index, each), cell_at(x, y), "NESW".index(facing))
        for index, (x, y, facing) in enumerate(tanks)
    ]
    return Level(tuple(sorted(cell_at(*block) for block in blocks)), tuple(starts))


def battle(*tanks, blocks=(), each=1, **options):
    """A war whose first arena has been kept."""
    content = {"level": levelfile.write(level_of(tanks, blocks, each))}
    percy = new_war(len(tanks) // each, content=content, tanks=each, **{"battles": 1, **options})
    answer(percy)
    return percy


def play(percy, *orders, entropy=0):
    inputs = [*orders, *[b""] * (percy.terms.seats + 1 - len(orders))]
    percy.step(inputs, [Event(ENTROPY, value=entropy)])
    return percy.animation.round


def poses(percy):
    return [(*place(tank.cell), "NESW"[tank.facing]) for tank in percy.war.tanks]


def armour(percy):
    return [tank.armour for tank in percy.war.tanks]
