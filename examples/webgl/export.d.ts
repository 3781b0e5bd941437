// The members of export.json that the page reads. docs/export.md says what they mean.

interface Export {
    format: number;
    camera: Camera;
    environment: { air: number; water_temperature: number; sky_drop: number; shadows: boolean };
    thermal: Record<string, number>;
    suns: Sun[];
    draws: Draw[];
    meshes: { vertices: string; triangles: string; shades?: string; heats?: string }[];
    images: { levels: string[] }[];
    terrain: Terrain | null;
    files: string[];
}

interface Camera {
    width: number;
    height: number;
    samples: number;
    orthographic: boolean;
    near: number;
    far: number;
    focal_length: number;
    view_matrix: number[];
    projection_matrix: number[];
}

interface Sun {
    direction: number[];
    attenuation: number;
}

interface Draw {
    kind: "object" | "trees" | "grass";
    mesh: number;
    materials: Material[];
    matrices: string;
    copies?: string;
    rises?: string;
    spots?: number[][][];
    spot_matrices?: string;
}

interface Material {
    two_sided: boolean;
    cutout_threshold: number;
    finish: Finish;
    mask_finish: Finish | null;
    albedo: number[];
    shaded: boolean;
    heat_ratio: number[];
    painted_sources: number;
    albedo_map: ImageMap | null;
    thermal_map: ImageMap | null;
    cutout_map: ImageMap | null;
    mask: ImageMap | null;
}

interface Finish {
    surface: string;
    sun?: number;
    max_temperature_black?: number;
    max_temperature_white?: number;
    temperature?: number;
}

type Wrap = "repeat" | "clamp" | "mirror";

interface ImageMap {
    image: number;
    encoding: "srgb" | "linear";
    wrap: Wrap[];
    channels: string;
}

interface Sheet {
    positions: string;
    triangles: string;
}

interface TerrainMap {
    file: string;
    scale: number[];
    offset: number[];
}

interface Terrain {
    ground: Sheet | null;
    water: Sheet | null;
    eye: number[];
    normal_map: TerrainMap | null;
    cover_map: TerrainMap | null;
    forest_map: TerrainMap | null;
    cover: number[];
    forest: number;
    detail: string | null;
    roads: string | null;
    road_ends: string | null;
    dirt_finish: Finish;
    road_finish: Finish;
}
