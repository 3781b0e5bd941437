// Cascaded shadow maps for each sun. A cascade serves depths from d to 2 d, with texels of 1 to 2 pixels.
import { createList, gl, Program } from "./gpu.js";

/** @typedef {import("./batches.js").Batch} Batch */

/**
 * @typedef {object} Cascade
 * @property {number} texel metres
 * @property {number[][]} axes unit vectors: along the map's x and y, and away from the sun
 * @property {number[]} low the corner of its box along them, in texels
 * @property {number[]} size the box's, likewise
 */

const MARGIN = 8;           // texels around a box, for the offset and the filter
const MOST_TEXELS = 2048;   // along a side. Past that they grow
const GRASS_TEXEL = 0.03;   // metres. Grass casts into none that are larger

/** @type {(a: number[], b: number[]) => number} */
const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];

/** @type {(a: number[], b: number[]) => number[]} */
const cross = (a, b) => [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];

/**
 * The corners of the view at one depth, as offsets from the eye.
 * @param {Camera} camera
 * @param {number} depth
 */
function viewCorners({ view_matrix: view, projection_matrix: p, orthographic }, depth) {
    const w = orthographic ? 1 : depth;
    return [[-w, -w], [-w, w], [w, -w], [w, w]].map(([clipX, clipY]) => {
        const y = (clipY + p[9] * depth - p[13]) / p[5], x = (clipX + p[8] * depth - p[12] - p[4] * y) / p[0];
        return [0, 4, 8].map(column => dot(view.slice(column, column + 3), [x, y, -depth]));
    });
}

/**
 * @param {Camera} camera
 * @param {number[]} toSun
 * @param {number} near
 * @param {number} far
 * @returns {Cascade}
 */
function fitCascade(camera, toSun, near, far) {
    const side = Math.abs(toSun[2]) < 0.9 ? cross([0, 0, 1], toSun) : cross([0, 1, 0], toSun);
    const right = side.map(x => x / Math.hypot(...side)), axes = [right, cross(toSun, right), toSun.map(x => -x)];
    const corners = [...viewCorners(camera, near), ...viewCorners(camera, far)];
    const places = axes.map(axis => corners.map(corner => dot(axis, corner)));
    const extents = places.map(along => Math.max(...along) - Math.min(...along));
    const pixel = (camera.orthographic ? 1 : far) / camera.focal_length;
    const texel = Math.max(pixel, Math.max(extents[0], extents[1]) / (MOST_TEXELS - 2 * MARGIN));
    return {
        texel,
        axes,
        low: places.map(along => Math.min(...along) / texel - MARGIN),
        size: extents.map(extent => extent / texel + 2 * MARGIN),
    };
}

/**
 * The rows of the matrix from a position to a map's u, v and depth.
 * @param {Cascade} cascade
 * @param {number} side of the map
 */
function mapRows({ texel, axes, low, size }, side) {
    const spans = [side, side, size[2]];
    return axes.flatMap((axis, i) => [...axis.map(x => x / texel / spans[i]), -low[i] / spans[i]]);
}

/**
 * The depths at which one cascade ends and the next begins, with the first and the last.
 * @param {Camera} camera
 * @param {Batch[]} receivers
 */
function splitDepths(camera, receivers) {
    const near = Math.max(camera.near, receivers.reduce((least, { depths }) => Math.min(least, depths[0]), camera.far));
    const far = Math.min(camera.far, receivers.reduce((most, { depths }) => Math.max(most, depths[1]), near));
    const count = camera.orthographic ? 1 : Math.max(1, Math.ceil(Math.log2(far / near)));
    return Array.from({ length: count + 1 }, (_, i) => i < count ? near * 2 ** i : far);
}

/**
 * Binds a new target with layers of depth.
 * @param {number} side
 * @param {number} layers
 */
function bindMaps(side, layers) {
    const target = gl.TEXTURE_2D_ARRAY, texture = gl.createTexture();
    gl.bindTexture(target, texture);
    gl.texStorage3D(target, 1, gl.DEPTH_COMPONENT32F, side, side, layers);
    gl.texParameteri(target, gl.TEXTURE_MIN_FILTER, gl.LINEAR);
    gl.texParameteri(target, gl.TEXTURE_COMPARE_MODE, gl.COMPARE_REF_TO_TEXTURE);
    gl.bindFramebuffer(gl.DRAW_FRAMEBUFFER, gl.createFramebuffer());
    gl.viewport(0, 0, side, side);
    return { target, texture };
}

/**
 * @param {Export} scene
 * @param {Batch[]} batches
 * @returns {Promise<import("./gpu.js").Uniforms>} those of sun.glsl
 */
export async function drawShadows({ camera, environment, suns }, batches) {
    /** @type {Cascade[]} */
    const cascades = [];
    const sunList = suns.flatMap(({ direction, attenuation }, sun) => {
        const receivers = batches.filter(batch => batch.suns.includes(sun)), first = cascades.length;
        const hasShadows = environment.shadows && attenuation > 0 && receivers.length > 0;
        const depths = hasShadows ? splitDepths(camera, receivers) : [0];
        for (let i = 1; i < depths.length; i++)
            cascades.push(fitCascade(camera, direction, depths[i - 1], depths[i]));
        return [...direction, attenuation, first, cascades.length - first, depths[0], 0];
    });
    const side = Math.ceil(Math.max(1, ...cascades.flatMap(({ size }) => size.slice(0, 2))));
    const maps = bindMaps(side, Math.max(1, cascades.length));

    if (cascades.length) {
        const meshes = await Program.load("caster.vert", "cutout.glsl", "caster.frag");
        const ground = await Program.load("caster.vert", "ground_caster.frag");
        cascades.forEach((cascade, layer) => {
            gl.framebufferTextureLayer(gl.DRAW_FRAMEBUFFER, gl.DEPTH_ATTACHMENT, maps.texture, 0, layer);
            gl.clear(gl.DEPTH_BUFFER_BIT);
            for (const { kind, uniforms, draw } of batches) {
                if (kind === "water" || (kind === "grass" && cascade.texel > GRASS_TEXEL))
                    continue;
                (kind === "ground" ? ground : meshes).use({ ...uniforms, to_map: mapRows(cascade, side) });
                draw();
            }
        });
    }
    return {
        suns: createList(sunList),
        cascades: createList(cascades.flatMap(cascade => [...mapRows(cascade, side), cascade.texel, 0, 0, 0])),
        shadow_maps: maps,
    };
}
