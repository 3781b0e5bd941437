"""The town's buildings. facades.py, roofs.py and rooftop.py say what the letters stand for."""
from .materials import Substance, bare_sheet, brick, concrete, felt, painted_sheet, plaster, tiles
from .roofs import Flat, Pitched
from .wings import Building, Canopy, Wing

BUILDINGS = {
    "house_gable": Building(
        plaster(0.6), tiles(0.18),
        Wing((0, 10), (0, 8), 2, Pitched(40, ".c.s.", ".ppp.", crosswise=True), "WD ww", "Fw ww", "w.s s.w", ".w. .s")),
    "house_hip": Building(
        brick(0.25), tiles(0.1),
        Wing((0, 8.5), (0, 10.5), 2, Pitched(30, "..v..", "..c..", hipped=True), "WdW wsw", "Fww wws", ". .s", "ws w."),
        Wing((1.5, 7.5), (10.5, 14), 1, Flat(parapet=0.15), "G", "s", right=None, storey_height=2.5, plinth=0.05),
        Canopy((8.5, 10), (4, 6.5), 2.7)),
    "house_dormers": Building(
        brick(0.35), tiles(0.22),
        Wing((0, 9), (0, 11.5), 1, Pitched(45, "d.d", "sc.sv"), "wwDww", "WFsw", "ww", "sw"),
        Canopy((3, 9), (-3.2, 0), 2.3)),
    "house_wing": Building(
        plaster(0.4), tiles(0.08),
        Wing((0, 8), (0, 12), 2, Pitched(35, "...pp", ".s.c."), "..DW ..sw", "FwsW wwsw", "w. s.", ". .s"),
        Wing((4, 11), (0.3, 5.3), 2, Pitched(35, crosswise=True), "W B", None)),
    "house_timber": Building(
        Substance("wood", 0.3), painted_sheet(0.15),
        Wing((0, 9), (0, 7.5), 2, Pitched(28, "..c", ".v.", crosswise=True, ribbed=True), "dW ww", "Fs ww", "ww w.",
             "sw .w", storey_height=2.7),
        Canopy((9, 11), (0, 7.5), 2.75)),
    "bungalow": Building(
        plaster(0.7), tiles(0.25),
        Wing((0, 9), (0, 13), 1, Pitched(24, "...c...", "...s...", hipped=True, overhang=0.6), "WwDW", "wFsw", "ww",
             storey_height=2.9),
        Wing((3, 10), (-3.6, 0), 1, Flat(parapet=0.15), "G", "d", left=None, storey_height=2.5, plinth=0.05)),
    "semi": Building(
        brick(0.2), tiles(0.14),
        Wing((0, 8.5), (0, 14), 2, Pitched(36, ".s.c...", "pp.v..s"), "DWWD swws", "wFFw wwww", ". .s.", ". .s.")),
    "terrace": Building(
        brick(0.16), tiles(0.09),
        Wing((0, 9), (0, 20), 2, Pitched(38, ".c.d.c.s", "s.vc.s.c"), "dWWddWWd wwwwwwww", "FsFsFsFs wwww")),
    "shop_gable": Building(
        plaster(0.5), tiles(0.16),
        Wing((0, 11), (0, 14), 3, Pitched(40, "d.d.d", ".c.s.c."), "AEAd ttttt", "dwsw waww", ". .s.", ". .s.",
             storey_height=3, ground_floor_height=3.5, plinth=0.2, ledges=True)),
    "shop_flat": Building(
        brick(0.22), felt(0.15),
        Wing((0, 12), (0, 18), 4, Flat("SavcsC"), "SESAd wawwww wwwwaw wwwwww", "dwGwd wBwBw", ". .w.", ". .w.",
             storey_height=2.9, ground_floor_height=3.6, plinth=0.2, ledges=True)),
    "shop_low": Building(
        concrete(0.5), felt(0.25),
        Wing((0, 12), (0, 18), 2, Flat("aHvss", 0.8), "SSESS rrrrr", "dG.sd wwaww", storey_height=3.1,
             ground_floor_height=3.6, plinth=0.2)),
    "shop_pair": Building(
        brick(0.3), tiles(0.1),
        Wing((0, 11.5), (0, 8), 3, Pitched(45, ".c.s", ".s..", crosswise=True), "Sd wBw www", "dw ww",
             ground_floor_height=3.4, plinth=0.2),
        Wing((0.5, 11), (8, 17.5), 2, Pitched(35, "d.s", ".c.", overhang=0.3), "AEA tttt", "wdw waw", right=None,
             ground_floor_height=3.4, plinth=0.2)),
    "supermarket": Building(
        painted_sheet(0.6), felt(0.45),
        Wing((0, 24), (0, 34), 1, Flat("CCHHaavvvssssss"), "SSSESS..", "R..d..c", ".c.c.", "..d..",
             storey_height=5.4, plinth=0.2)),
    "flats_4": Building(
        plaster(0.55), tiles(0.2),
        Wing((0, 11), (0, 28), 4, Pitched(25, "...c.v.c...", "...ppppp...", hipped=True), "wWEwwEWw wBswwsBw",
             "WwwWWwwW BwwBBwwB", "ww", "ww", plinth=0.5)),
    "flats_6": Building(
        concrete(0.4), felt(0.12),
        Wing((0, 12), (0, 32), 6, Flat("SSccvvvatt"), "WwEwWwEwW BwswBwsaB BaswBwswB BwswBaswB BwswBwswB",
             "WwWwwWwW", ".w.", ".w.", plinth=0.5)),
    "flats_8": Building(
        brick(0.35), felt(0.3),
        Wing((0, 17), (0, 19), 8, Flat("SCvvcppp", 0.8), "WwEwW BwswB", "WwwW BwwB", "waw wWw wWa wWw", "wWw",
             plinth=0.5)),
    "office": Building(
        concrete(0.55), felt(0.35),
        Wing((0, 16), (0, 30), 5, Flat("SCCHHavvs", 0.9), "rrrrErrrr rrrrrrrrr", "rrrdrrGrr rrrrrrrrr", "rr.rr",
             "rr.rr", storey_height=3.4, plinth=0.2)),
    "school": Building(
        brick(0.3), felt(0.2),
        Wing((0, 12), (0, 42), 3, Flat("Sppppppvvsc"), "rrrrrErrrrr rrrrrwrrrrr", "WWWdWWWWdWWW WWWsWWWWsWWW", ".",
             ".w.", storey_height=3.4, ledges=True),
        Wing((-6, 16), (42, 56), 1, Flat("ssssHv"), "cEc", "ccc", "ccccc", storey_height=7)),
    "warehouse": Building(
        painted_sheet(0.35), bare_sheet(0.45),
        Wing((0, 20), (0, 36), 1, Pitched(10, ".g.g.vg.g.", ".g.gv.g.g.", ribbed=True, overhang=0.3), "dRRcRc",
             "cc.dcc", ".R.", ".c.", storey_height=6, plinth=0.1)),
    "workshop": Building(
        concrete(0.3), painted_sheet(0.3),
        Wing((0, 18), (0, 12), 1, Pitched(16, ".g.c.g", ".pppp.", crosswise=True, ribbed=True), "Rd", ".c.", "WW.W",
             storey_height=5.2, plinth=0.1)),
    "petrol_station": Building(
        plaster(0.7), felt(0.3),
        Wing((0, 7), (1, 15), 1, Flat("av"), "SESS", "d.s.", storey_height=3.4, plinth=0.2),
        Canopy((10, 19), (0, 16), 4.6, pumps=2)),
    "kiosk": Building(
        painted_sheet(0.25), felt(0.1),
        Wing((0, 3), (0, 4), 1, Flat(parapet=0.15), "A", "d", "w", "a", storey_height=3.1, plinth=0.2)),
    "garages": Building(
        concrete(0.3), felt(0.1),
        Wing((0, 6), (0, 18), 1, Flat(parapet=0.12), "GGGGGG", ".", storey_height=2.45, plinth=0.05)),
    "shed": Building(
        Substance("wood", 0.2), felt(0.08),
        Wing((0, 3.6), (0, 2.2), 1, Pitched(22, crosswise=True, overhang=0.15), "d", ".", "s", storey_height=2.25,
             plinth=0.05)),
}
