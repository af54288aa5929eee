"""A board's marbles and materials as a MuJoCo model, in mm and s, with a marble's mass as 1.

MuJoCo's default contact lets a sliding ball lift off, which adds to its bounce. At a very low
impedance, with a high `impratio` and a `solreffriction`, it is a plain spring and damper with
Coulomb friction. The springs stiffen as the step shrinks, so halving the step tests both.

A lever touches only marbles. The mass that a marble meets depends on where it hits, and `diagexact`
scales the spring and damper by that mass, so that the bounce is the same all along a bar. That mass
is the free lever's: a hit that presses it against its stop bounces too much. Scenes must avoid it.
"""

import math
from functools import cache
from itertools import combinations, product

import mujoco

from murmel_sim.board.layout import gravity, primitives
from murmel_sim.board.primitives import Pocket, Rotor

# Each marble has its own faces of wood: the board, a pocket's bottom, and three walls. It has
# three more on each lever, and one for the plunger that it is over.
WALL_FACES = 3
FACES = 2 + WALL_FACES
HALF_FACE = 20.0

STEPS_PER_HIT = 40
# By Hertz's theory glass (37 GPa as a pair) leaves glass about four times sooner than it leaves
# wood (1 to 2 GPa across the grain).
WOOD_IS_SLOWER = 4

_IMPEDANCE = 1e-4
_PLUNGER_MASS = 1000  # in marbles, so that no hit moves it
_MOST_DAMPING = 4.0  # as a ratio; more is unstable at this number of steps


def build(board, marbles, step):
    slower = WOOD_IS_SLOWER if marbles > 1 else 1
    radius, pairs = board.marble.diameter / 2, []
    rolling = board.floor.rolling_resistance * radius
    for m in range(marbles):
        for face in range(FACES):
            wood, resistance = (board.floor, rolling) if face < 2 else (board.wall, 0)
            damping = damping_for(wood.bounce, slower * STEPS_PER_HIT)
            spring = _spring(damping, slower * STEPS_PER_HIT, step)
            pairs.append(_pair(f"m{m}", f"f{m * FACES + face}", spring, step, wood, resistance))
    for a, b in combinations(range(marbles), 2):
        spring = _spring(damping_for(board.marble.bounce, STEPS_PER_HIT), STEPS_PER_HIT, step)
        pairs.append(_pair(f"m{a}", f"m{b}", spring, step, board.marble, 0))
    levers = []
    for k, rotor in enumerate(primitives(board, Rotor)):
        own = {"bounce": rotor.bounce, "friction": rotor.friction}
        wood = board.wall.model_copy(update={key: v for key, v in own.items() if v is not None})
        damping = damping_for(wood.bounce, slower * STEPS_PER_HIT)
        spring = _spring(damping, slower * STEPS_PER_HIT, step)
        faces = {f"l{k}.{m}.{n}": f"m{m}" for m, n in product(range(marbles), range(WALL_FACES))}
        pairs += [_pair(marble, face, spring, step, wood, 0) for face, marble in faces.items()]
        levers.append(_lever(rotor, faces, board.marble.mass, step))
    plungers = []
    if lifted_pockets(board):
        damping = damping_for(board.floor.bounce, slower * STEPS_PER_HIT)
        spring = _spring(damping, slower * STEPS_PER_HIT, step)
        faces = {f"p{m}": f"m{m}" for m in range(marbles)}
        pairs += [_pair(m, face, spring, step, board.floor, rolling) for face, m in faces.items()]
        plungers.append(_plunger(faces))
    return _model(marbles, radius, gravity(board), step, pairs, levers, plungers)


def lifted_pockets(board):
    return [pocket for pocket in primitives(board, Pocket) if pocket.lift]


@cache
def damping_for(bounce, steps):
    """The damping ratio at which MuJoCo's measured restitution is nearest to this one."""
    low, high = 0.0, _MOST_DAMPING
    for _ in range(16):
        middle = (low + high) / 2
        low, high = (middle, high) if restitution(middle, steps) > bounce else (low, middle)
    return low


def restitution(damping, steps, step=1e-5, speed=200.0):
    """Measured head-on, as the mean over where in a step the contact begins."""
    spring = _spring(damping, steps, step)
    pair = f'<pair geom1="m0" geom2="f0" condim="1" {spring}/>'
    model, rebounds = _model(1, 8.0, (0, 0, 0), step, [pair]), []
    for phase in range(8):
        data = mujoco.MjData(model)
        data.qpos[:3], data.qvel[2] = (
            (0, 0, HALF_FACE + 8 + speed * step * (phase + 0.5) / 8),
            -speed,
        )
        mujoco.mj_step(model, data, 10 * steps)
        rebounds.append(data.qvel[2] / speed)
    return sum(rebounds) / len(rebounds)


def _spring(damping, steps, step):
    frequency = math.pi / (steps * step)
    return (
        f'solref="{-(frequency**2)} {-2 * damping * frequency}" '
        f'solimp="{_IMPEDANCE} {_IMPEDANCE} 1"'
    )


def _pair(first, second, spring, step, material, resistance):
    dimensions = 6 if resistance else 3 if material.friction else 1
    friction = [max(value, 1e-5) for value in 2 * [material.friction] + 3 * [resistance]]
    # Friction may remove half of a slip in each step.
    return (
        f'<pair geom1="{first}" geom2="{second}" condim="{dimensions}" {spring} '
        f'friction="{_words(friction)}" solreffriction="0 {-_IMPEDANCE / (2 * step)}"/>'
    )


def _lever(rotor, faces, marble_mass, step):
    if rotor.hinge_friction or rotor.spring or rotor.spin is not None:
        raise NotImplementedError(
            f"{rotor.title}: hinge_friction, spring and spin are not modelled"
        )
    mass, centre = rotor.mass / marble_mass, rotor.centre_of_mass
    about_centre = rotor.moment / marble_mass - mass * math.hypot(*centre) ** 2
    # The stiffest stops that the step allows, damped too much to bounce.
    stops = rotor.swing and (
        f'range="{_words(rotor.swing)}" solreflimit="{-0.01 / step**2} {-1 / step}" '
        'solimplimit="0.9999 0.9999 1"'
    )
    return f"""
        <body pos="{_words(rotor.at)} 0">
          <joint axis="0 0 1" {stops or ""}/>
          <inertial pos="{_words(centre)} 0" mass="{mass}"
                    diaginertia="{_words(3 * [about_centre])}"/>
          {_boxes(faces)}
        </body>"""


def _plunger(faces):
    """A body that rises and tips, because a contact takes a mocap body to be at rest.

    Only a lone marble is lifted, so one body serves all plungers. Its hinges make the top fall
    along x and along y.
    """
    return f"""
        <body>
          <joint type="slide" axis="0 0 1"/><joint axis="0 1 0"/><joint axis="-1 0 0"/>
          <inertial pos="0 0 0" mass="{_PLUNGER_MASS}"
                    diaginertia="{_words(3 * [_PLUNGER_MASS * HALF_FACE**2])}"/>
          {_boxes(faces)}
        </body>"""


def _boxes(names):
    # MuJoCo ignores later moves of a box that is built in its body's own frame.
    box = f'type="box" size="{_words(3 * [HALF_FACE])}" pos="0 0 1" euler="0 0 1"'
    return "".join(f'<geom name="{name}" {box}/>' for name in names)


def _model(marbles, radius, gravity, step, pairs, levers=(), plungers=()):
    balls = (
        f'<body><freejoint/><geom name="m{m}" size="{radius}" mass="1"/></body>'
        for m in range(marbles)
    )
    size = _words(3 * [HALF_FACE])
    faces = (
        f'<body mocap="true"><geom name="f{face}" type="box" size="{size}"/></body>'
        for face in range(marbles * FACES)
    )
    return mujoco.MjModel.from_xml_string(f"""
        <mujoco>
          <option timestep="{step}" gravity="{_words(gravity)}" cone="elliptic" impratio="1e6">
            <flag island="disable" sensor="disable" actuation="disable"
                  diagexact="{"enable" if levers else "disable"}"/>
          </option>
          <default><geom contype="0" conaffinity="0"/></default>
          <worldbody>{"".join([*balls, *faces, *levers, *plungers])}</worldbody>
          <contact>{"".join(pairs)}</contact>
        </mujoco>""")


def _words(numbers):
    return " ".join(map(str, numbers))
