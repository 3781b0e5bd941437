// Turns an export's draws and terrain into batches: triangles of one material, with their copies and uniforms.
import { createBuffer, createList, createTexture, feedAttributes, gl } from "./gpu.js";

/** @typedef {import("./files.js").Folder} Folder */
/** @typedef {import("./gpu.js").Texture} Texture */
/** @typedef {import("./gpu.js").Uniforms} Uniforms */

/**
 * @typedef {object} Batch
 * @property {Draw["kind"] | "ground" | "water"} kind
 * @property {Uniforms} uniforms
 * @property {number[]} suns those that shine on it
 * @property {number[]} depths the least and the most of its distances along the camera's axis
 * @property {() => void} draw
 */

// As classic.glsl numbers them.
const SURFACES = ["object", "grass", "leaves", "trunk", "dirt", "road", "water", "fixed"];

// The locations in mesh.vert.
const VERTEX = 0, SHADE = 3, HEATS = 4, MATRIX = 5, SPOT_MATRIX = 9, RISE = 13, EXTERNAL_HEATING = 14;

const IDENTITY = Float32Array.of(1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1);
const WHITE = createTexture([oneTexel([1, 1, 1, 1])], ["clamp", "clamp"]);

/** @param {number[]} rgba */
function oneTexel(rgba) {
    return { width: 1, height: 1, rgba: Float32Array.from(rgba) };
}

// ---- Materials ------------------------------------------------------------------------------------------------------

/** @type {Map<string, Texture>} */
const textures = new Map();

/**
 * @param {Folder} folder
 * @param {ImageMap | null} map
 */
function mapTexture(folder, map) {
    if (!map)
        return WHITE;
    const key = `${map.image} ${map.encoding} ${map.wrap}`;
    const texture = textures.get(key) ||
        createTexture(folder.mipLevels(folder.scene.images[map.image].levels, map.encoding === "srgb"), map.wrap);
    textures.set(key, texture);
    return texture;
}

/** @param {string} channels such as "rgb" */
function channelWeights(channels) {
    return [..."rgba"].map(channel => Number(channels.includes(channel)));
}

/**
 * @param {string} name
 * @param {Finish} finish
 */
function finishUniforms(name, finish) {
    return {
        [`${name}.surface`]: SURFACES.indexOf(finish.surface),
        [`${name}.sun`]: finish.sun === undefined ? -1 : finish.sun,
        [`${name}.max_temperature_black`]: finish.max_temperature_black || 0,
        [`${name}.max_temperature_white`]: finish.max_temperature_white || 0,
        [`${name}.temperature`]: finish.temperature || 0,
    };
}

/** @param {(Finish | null)[]} finishes */
function sunsOf(finishes) {
    return finishes.flatMap(finish => finish && finish.sun !== undefined ? [finish.sun] : []);
}

/**
 * @param {Folder} folder
 * @param {Material} material
 * @returns {Uniforms}
 */
function materialUniforms(folder, material) {
    const { thermal_map, cutout_map } = material;
    return {
        ...finishUniforms("finish", material.finish),
        ...finishUniforms("mask_finish", material.mask_finish || material.finish),
        two_sided: material.two_sided,
        albedo: material.albedo,
        shaded: material.shaded,
        heat_ratio: material.heat_ratio,
        painted_sources: [0, 1, 2, 3].map(source => material.painted_sources >> source & 1),
        albedo_map: mapTexture(folder, material.albedo_map),
        thermal_map: mapTexture(folder, thermal_map),
        thermal_channels: channelWeights(thermal_map ? thermal_map.channels : "rgba"),
        cutout_map: mapTexture(folder, cutout_map),
        cutout_channel: channelWeights(cutout_map ? cutout_map.channels : "r"),
        cutout_threshold: cutout_map ? material.cutout_threshold : 0,
        mask: mapTexture(folder, material.mask),
    };
}

// ---- Meshes ---------------------------------------------------------------------------------------------------------

/**
 * The range of depths that the copies' boxes span.
 * @param {Camera} camera
 * @param {Float32Array} vertices
 * @param {number} columns of which the first three are the position
 * @param {Float32Array} matrices
 */
function findDepths(camera, vertices, columns, matrices) {
    const low = [Infinity, Infinity, Infinity], high = low.map(x => -x), depths = [Infinity, -Infinity];
    vertices.forEach((value, i) => {
        const axis = i % columns;
        if (axis < 3 && Number.isFinite(value)) {
            low[axis] = Math.min(low[axis], value);
            high[axis] = Math.max(high[axis], value);
        }
    });
    const view = camera.view_matrix;
    const depthOf = (/** @type {number} */ at) =>
        -(view[2] * matrices[at] + view[6] * matrices[at + 1] + view[10] * matrices[at + 2]);
    for (let at = 0; at < matrices.length; at += 16) {
        const ends = [0, 1, 2].map(axis => [low, high].map(corner => corner[axis] * depthOf(at + 4 * axis)));
        depths[0] = Math.min(depths[0], ends.reduce((sum, pair) => sum + Math.min(...pair), depthOf(at + 12)));
        depths[1] = Math.max(depths[1], ends.reduce((sum, pair) => sum + Math.max(...pair), depthOf(at + 12)));
    }
    return depths;
}

/**
 * Binds a new vertex array with the copies' matrices.
 * @param {Float32Array} matrices
 * @returns {(corners: Uint32Array) => () => void} gives a function that draws these triangles of all copies
 */
function bindCopies(matrices) {
    const array = gl.createVertexArray();
    gl.bindVertexArray(array);
    feedAttributes(MATRIX, [4, 4, 4, 4], matrices, "copy");
    return corners => {
        const indices = createBuffer(gl.ELEMENT_ARRAY_BUFFER, corners);
        return () => {
            gl.bindVertexArray(array);
            gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, indices);
            gl.drawElementsInstanced(gl.TRIANGLES, corners.length, gl.UNSIGNED_INT, 0, matrices.length / 16);
        };
    };
}

/**
 * @param {Folder} folder
 * @param {Draw} draw
 * @returns {Batch[]}
 */
function drawBatches(folder, draw) {
    const mesh = folder.scene.meshes[draw.mesh];
    const vertices = folder.floats(mesh.vertices), matrices = folder.floats(draw.matrices);
    const drawerOf = bindCopies(matrices);
    feedAttributes(VERTEX, [3, 3, 2], vertices, "vertex");
    if (mesh.shades)
        feedAttributes(SHADE, [1], folder.floats(mesh.shades), "vertex");
    if (mesh.heats)
        feedAttributes(HEATS, [4], new Uint8Array(folder.integers(mesh.heats).slice().buffer), "vertex");
    const count = matrices.length / 16, copies = draw.copies && folder.integers(draw.copies);
    const heating = new Float32Array(count).map((_, i) => copies ? copies[2 * i + 1] : 1);
    feedAttributes(EXTERNAL_HEATING, [1], heating, "copy");
    feedAttributes(RISE, [4], draw.rises ? folder.floats(draw.rises) : new Float32Array(4 * count), "copy");
    if (draw.spot_matrices)
        feedAttributes(SPOT_MATRIX, [4, 4, 4, 4], folder.floats(draw.spot_matrices), "copy");

    const spots = draw.spots || [[], [], [], []];
    const shared = { spots: createList(spots.flat(2)), spot_counts: spots.map(balls => balls.length) };
    const depths = findDepths(folder.scene.camera, vertices, 8, matrices), triangles = folder.integers(mesh.triangles);
    return draw.materials.map((material, index) => ({
        kind: draw.kind,
        uniforms: { ...shared, ...materialUniforms(folder, material) },
        suns: sunsOf([material.finish, material.mask_finish]),
        depths,
        draw: drawerOf(triangles.filter((_, i) => i % 4 < 3 && triangles[i - i % 4 + 3] === index)),
    }));
}

// ---- Terrain --------------------------------------------------------------------------------------------------------

/**
 * @param {Folder} folder
 * @param {string} name
 * @param {TerrainMap | null} map
 * @param {number[]} value what holds without it
 * @returns {Uniforms}
 */
function terrainMap(folder, name, map, value) {
    const levels = map ? folder.mipLevels([map.file], false) : [oneTexel(value)];
    return {
        [`${name}_map`]: createTexture(levels, ["clamp", "clamp"]),
        [`${name}_placing`]: map ? [...map.scale, ...map.offset] : [1, 1, 0, 0],
    };
}

/**
 * Two items for each piece: its start and direction; then its length, half width and ends.
 * @param {Folder} folder
 * @param {Terrain} terrain
 */
function roadUniforms(folder, { roads, road_ends }) {
    const pieces = roads ? folder.floats(roads) : new Float32Array(), list = [];
    const ends = road_ends ? folder.floats(road_ends) : null, FAR = 1e30; // GLSL need not know infinity
    for (let i = 0; i < pieces.length / 6; i++) {
        const [first, last] = ends ? ends.subarray(2 * i, 2 * i + 2) : [-FAR, FAR];
        list.push(...pieces.subarray(6 * i, 6 * i + 6), Math.max(first, -FAR), Math.min(last, FAR));
    }
    return { roads: createList(list), road_count: pieces.length / 6 };
}

/**
 * @param {Folder} folder
 * @param {Terrain} terrain
 * @returns {Batch[]}
 */
function terrainBatches(folder, terrain) {
    const uniforms = {
        ...terrainMap(folder, "normal", terrain.normal_map, [0.5, 0.5, 0, 0]),
        ...terrainMap(folder, "cover", terrain.cover_map, [...terrain.cover, 0]),
        ...finishUniforms("dirt_finish", terrain.dirt_finish),
        ...finishUniforms("road_finish", terrain.road_finish),
        ...roadUniforms(folder, terrain),
        has_detail: terrain.detail !== null,
        detail: terrain.detail ? createTexture(folder.mipLevels([terrain.detail], false), ["repeat", "repeat"]) : WHITE,
    };
    return /** @type {const} */ (["ground", "water"]).flatMap(kind => {
        const sheet = terrain[kind];
        if (!sheet)
            return [];
        const positions = folder.floats(sheet.positions), drawerOf = bindCopies(IDENTITY);
        feedAttributes(VERTEX, [3], positions, "vertex");
        return [{
            kind,
            uniforms: { ...uniforms, is_water: kind === "water" },
            suns: kind === "ground" ? sunsOf([terrain.dirt_finish, terrain.road_finish]) : [],
            depths: findDepths(folder.scene.camera, positions, 3, IDENTITY),
            draw: drawerOf(folder.integers(sheet.triangles)),
        }];
    });
}

/**
 * The forest shades the dirt and roads of objects too.
 * @param {Folder} folder
 * @returns {Uniforms}
 */
export function forestUniforms(folder) {
    const { eye, forest_map, forest } = folder.scene.terrain || { eye: [0, 0, 0], forest_map: null, forest: 0 };
    return { terrain_eye: eye, ...terrainMap(folder, "forest", forest_map, [forest, 0, 0, 0]) };
}

/** @param {Folder} folder */
export function createBatches(folder) {
    const { draws, terrain } = folder.scene;
    return [...draws.flatMap(draw => drawBatches(folder, draw)), ...terrain ? terrainBatches(folder, terrain) : []];
}
