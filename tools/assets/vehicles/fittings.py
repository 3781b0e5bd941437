"""What is fixed to a body from outside."""
from ..shapes import box, loft, paired, placed, prism, rectangle, rounded_box, tube
from ..vector import Vec, mix, steps
from .kind import Kind
from .skin import Parts


def door_mirrors(kind: Kind) -> Parts:
    foot = kind.hull.section(kind.hull.bonnet[-1][0] + 0.3).belt
    size = kind.hull.height(kind.hull.roof[0][0]) / 1.4
    rings = [[Vec(x, y, z * size) for x, z in ((-front, (low + high) / 2), (0.04, low), (0.04, high), (-0.02, high))]
             for y, front, low, high in ((-0.05, 0.03, 0, 0.05), (0.03, 0.09, 0, 0.14), (0.2, 0.04, 0.02, 0.14))]
    return [("trim" if kind.cladding else "paint", paired(placed(loft(rings), foot)))]


def tall_mirrors(kind: Kind) -> Parts:
    """A lorry's or a bus's, which hang from an arm."""
    root = kind.hull.section(kind.hull.roof[0][0]).cant
    top = Vec(root.x - 0.25, kind.hull.width / 2 + 0.17, root.z - 0.12)
    arm = tube([root.plus(Vec(0.05, -0.05, 0)), top.plus(Vec(0, 0, 0.06)), top.plus(Vec(0, 0, -0.1))], 0.022, 4)
    head = placed(rounded_box((-0.05, 0.05), (-0.1, 0.1), (-0.5, -0.06), 0.03, 1), top)
    return [("trim", paired(arm + head))]


def handles(kind: Kind) -> Parts:
    grips = []
    for x in kind.shut_lines[1:]:
        waist = kind.hull.section(x - 0.2).waist
        grips += prism([(x - 0.29, waist.z - 0.02), (x - 0.09, waist.z - 0.02), (x - 0.09, waist.z + 0.015),
                        (x - 0.29, waist.z + 0.015)], (waist.y - 0.02, waist.y + 0.025))
    return [("trim", paired(grips))]


def wipers(kind: Kind) -> Parts:
    cowl, header = kind.hull.bonnet[-1][0], kind.hull.roof[0][0]
    lift = Vec(-0.02, 0, 0.02)
    return [("trim", tube([kind.hull.top(cowl, root).plus(lift, 0.3),
                           kind.hull.top(mix(cowl, header, 0.1), root + 0.7).plus(lift)], 0.012, 3))
            for root in (-0.8, -0.05)]


def roof_rails(kind: Kind) -> Parts:
    places = steps(kind.hull.roof[1][0], kind.hull.roof[-1][0] - 0.1, 12)
    rail = [kind.hull.top(places[i], 0.95).plus(Vec(0, 0, lift))
            for i, lift in ((0, -0.02), (1, 0.045), (6, 0.05), (11, 0.045), (12, -0.02))]
    return [("chrome", paired(tube(rail, 0.022, 3)))]


def aerial(kind: Kind) -> Parts:
    """A fin at the back of the roof."""
    foot = kind.hull.top(kind.hull.roof[-1][0] - 0.2, 0)
    fin = loft([rectangle((-0.1, 0.07), (-0.03, 0.03), -0.03), rectangle((0.03, 0.06), (-0.005, 0.005), 0.06)])
    return [("trim", placed(fin, foot))]


def spoiler(kind: Kind) -> Parts:
    """The lip of the roof over a tailgate's glass."""
    end = kind.hull.roof[-1][0]
    ribs = [[kind.hull.top(end - 0.12, share), kind.hull.top(end, share).plus(Vec(0.13, 0, -0.015)),
             kind.hull.top(end, share).plus(Vec(0, 0, -0.06))] for share in (-1, -0.5, 0.5, 1)]
    return [("paint", loft([[point.plus(Vec(0, 0, 0.012)) for point in rib] for rib in ribs]))]


def taxi_sign(kind: Kind) -> Parts:
    sign = loft([rectangle((-0.09, 0.09), (-0.26, 0.26), -0.03), rectangle((-0.03, 0.04), (-0.22, 0.22), 0.14)])
    return [("trim", placed(sign, kind.hull.top(kind.hull.roof[1][0] + 0.25, 0)))]


def roof_ribs(kind: Kind) -> Parts:
    """Pressed into a van's roof."""
    start, end = kind.hull.roof[-4][0] + 0.1, kind.length - 0.4
    ribs = [tube([kind.hull.top(x, share).plus(Vec(0, 0, -0.02)) for x in (start, end)], 0.045, 4)
            for share in (0.2, 0.6)]
    return [("paint", paired(rib)) for rib in ribs]


def roof_units(kind: Kind) -> Parts:
    """A bus's air conditioner with its fans, and two hatches."""
    roof, x = kind.hull.height(kind.length / 2), 0.3 * kind.length
    fans = [rectangle((x + along, x + along + 0.5), (-0.25, 0.25), roof, 0.24, 2) for along in (0.3, 0.95, 1.6)]
    hatches = [rounded_box((start, start + 0.8), (-0.33, 0.33), (roof - 0.06, roof + 0.07), 0.04, 1)
               for start in (0.14 * kind.length, 0.72 * kind.length)]
    return [("cooler", rounded_box((x, x + 2.5), (-0.88, 0.88), (roof - 0.14, roof + 0.24), 0.14)),
            *(("trim", loft([[p.plus(Vec(0, 0, z)) for p in fan] for z in (0.22, 0.27)])) for fan in fans),
            *(("trim", hatch) for hatch in hatches)]


def exhaust(kind: Kind) -> Parts:
    """From the engine to a silencer behind the axle, and out under the bumper."""
    def under(x: float, y: float, lift: float = -0.01) -> Vec:
        return Vec(x, y, kind.hull.section(x).floor.z + lift)

    side, box_end = 0.22 * kind.hull.width, kind.length - 0.28
    box_start = max(box_end - 0.45, kind.axles[-1] - 0.1)
    run = [under(kind.axles[0] + 0.2, 0), under(box_start - 0.6, 0.05), under(box_start, side - 0.1)]
    silencer = tube([under(x, side - 0.08, 0.04) for x in (box_start - 0.05, box_end)], 0.13, 6)
    tip = tube([under(box_end - 0.05, side - 0.03), under(kind.length - 0.08, side)], 0.035, 5)
    return [("exhaust", shape) for shape in (tube(run, 0.035, 4), silencer, tip)]


def rear_exhaust(kind: Kind) -> Parts:
    """That of an engine in the tail."""
    floor = kind.hull.section(kind.length - 0.7).floor.z
    pipe = tube([Vec(kind.length - 0.7, -0.75, floor + 0.02), Vec(kind.length - 0.02, -0.8, floor + 0.05)], 0.06)
    return [("exhaust", pipe),
            ("exhaust", box((kind.length - 1.5, kind.length - 0.65), (-0.95, -0.5), (floor - 0.08, floor + 0.1)))]
