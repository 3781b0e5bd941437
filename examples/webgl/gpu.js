// The plumbing of WebGL2. Nothing here knows of heat.
import { download } from "./files.js";

/** @typedef {{target: number, texture: WebGLTexture | null}} Texture */
/** @typedef {Record<string, number | boolean | number[] | Texture>} Uniforms */

export const gl = openContext();

function openContext() {
    const context = document.createElement("canvas").getContext("webgl2");
    if (!context)
        throw new Error("this browser has no WebGL2");
    for (const name of ["EXT_color_buffer_float", "OES_texture_float_linear"])
        if (!context.getExtension(name))
            throw new Error(`this browser lacks ${name}`);
    return context;
}

// ---- Programs -------------------------------------------------------------------------------------------------------

const PREAMBLE = `#version 300 es
precision highp float;
precision highp sampler2D;
precision highp sampler2DArrayShadow;
`;

export class Program {
    /** @param {WebGLProgram} handle */
    constructor(handle) {
        this.handle = handle;
        this.uniforms = Array.from({ length: gl.getProgramParameter(handle, gl.ACTIVE_UNIFORMS) }, (_, i) => {
            const { name, type } = /** @type {WebGLActiveInfo} */ (gl.getActiveUniform(handle, i));
            return { name: name.replace("[0]", ""), type, location: gl.getUniformLocation(handle, name) };
        });
    }

    /**
     * @param {string} vertex the name of a file in shaders/
     * @param {string[]} fragment those of several, which are joined
     */
    static async load(vertex, ...fragment) {
        const handle = /** @type {WebGLProgram} */ (gl.createProgram());
        gl.attachShader(handle, await compile(gl.VERTEX_SHADER, [vertex]));
        gl.attachShader(handle, await compile(gl.FRAGMENT_SHADER, fragment));
        gl.linkProgram(handle);
        if (!gl.getProgramParameter(handle, gl.LINK_STATUS))
            throw new Error(`${vertex} with ${fragment}: ${gl.getProgramInfoLog(handle)}`);
        return new Program(handle);
    }

    /** @param {Uniforms} values by name: all that the program has, and perhaps others */
    use(values) {
        gl.useProgram(this.handle);
        let unit = 0;
        for (const { name, type, location } of this.uniforms) {
            const value = values[name];
            if (value === undefined)
                throw new Error(`the uniform ${name} has no value`);
            if (typeof value === "object" && "texture" in value) {
                gl.activeTexture(gl.TEXTURE0 + unit);
                gl.bindTexture(value.target, value.texture);
                gl.uniform1i(location, unit++);
            } else {
                setNumbers(location, type, Array.isArray(value) ? value : [Number(value)]);
            }
        }
    }
}

/**
 * @param {number} type
 * @param {string[]} names
 */
async function compile(type, names) {
    const texts = await Promise.all(names.map(async name => (await download(`shaders/${name}`)).text()));
    const shader = /** @type {WebGLShader} */ (gl.createShader(type));
    gl.shaderSource(shader, PREAMBLE + texts.map((text, i) => `#line 1 ${i}\n${text}`).join(""));
    gl.compileShader(shader);
    if (!gl.getShaderParameter(shader, gl.COMPILE_STATUS))
        throw new Error(`${names}: ${gl.getShaderInfoLog(shader)}`);
    return shader;
}

/**
 * @param {WebGLUniformLocation | null} location
 * @param {number} type
 * @param {number[]} numbers
 */
function setNumbers(location, type, numbers) {
    switch (type) {
    case gl.FLOAT: return gl.uniform1fv(location, numbers);
    case gl.FLOAT_VEC2: return gl.uniform2fv(location, numbers);
    case gl.FLOAT_VEC3: return gl.uniform3fv(location, numbers);
    case gl.FLOAT_VEC4: return gl.uniform4fv(location, numbers);
    case gl.FLOAT_MAT4: return gl.uniformMatrix4fv(location, false, numbers);
    default: return gl.uniform1iv(location, numbers);
    }
}

// ---- Textures -------------------------------------------------------------------------------------------------------

/**
 * @param {import("./files.js").Level[]} levels
 * @param {Wrap[]} wrap for u and v
 * @returns {Texture}
 */
export function createTexture(levels, wrap) {
    const modes = { repeat: gl.REPEAT, clamp: gl.CLAMP_TO_EDGE, mirror: gl.MIRRORED_REPEAT };
    const target = gl.TEXTURE_2D, texture = gl.createTexture();
    gl.bindTexture(target, texture);
    gl.texStorage2D(target, levels.length, gl.RGBA32F, levels[0].width, levels[0].height);
    levels.forEach(({ width, height, rgba }, i) =>
        gl.texSubImage2D(target, i, 0, 0, width, height, gl.RGBA, gl.FLOAT, rgba));
    gl.texParameteri(target, gl.TEXTURE_MIN_FILTER, gl.LINEAR_MIPMAP_LINEAR);
    gl.texParameteri(target, gl.TEXTURE_WRAP_S, modes[wrap[0]]);
    gl.texParameteri(target, gl.TEXTURE_WRAP_T, modes[wrap[1]]);
    return { target, texture };
}

/**
 * A list of any length, for the shaders' `item`.
 * @param {number[]} numbers four for each item
 */
export function createList(numbers) {
    const width = 256, height = 1 + Math.floor(numbers.length / (4 * width));
    const rgba = new Float32Array(4 * width * height);
    rgba.set(numbers);
    return createTexture([{ width, height, rgba }], ["clamp", "clamp"]);
}

// ---- Buffers and targets --------------------------------------------------------------------------------------------

/**
 * Leaves the buffer bound.
 * @param {number} target
 * @param {ArrayBufferView} data
 */
export function createBuffer(target, data) {
    const buffer = gl.createBuffer();
    gl.bindBuffer(target, buffer);
    gl.bufferData(target, data, gl.STATIC_DRAW);
    return buffer;
}

/**
 * Feeds attributes of the bound vertex array from a table.
 * @param {number} first the location of the first
 * @param {number[]} sizes how many of the table's columns each takes
 * @param {Float32Array | Uint8Array} table whose bytes count from 0 to 1
 * @param {"vertex" | "copy"} row what a row describes
 */
export function feedAttributes(first, sizes, table, row) {
    createBuffer(gl.ARRAY_BUFFER, table);
    const type = table instanceof Uint8Array ? gl.UNSIGNED_BYTE : gl.FLOAT;
    const bytes = (/** @type {number[]} */ columns) => table.BYTES_PER_ELEMENT * columns.reduce((a, b) => a + b, 0);
    sizes.forEach((size, i) => {
        gl.enableVertexAttribArray(first + i);
        gl.vertexAttribPointer(first + i, size, type, type !== gl.FLOAT, bytes(sizes), bytes(sizes.slice(0, i)));
        gl.vertexAttribDivisor(first + i, row === "copy" ? 1 : 0);
    });
}

/**
 * Binds a new target of one float a pixel, with depth.
 * @param {number} width
 * @param {number} height
 * @param {number} samples
 */
export function bindTarget(width, height, samples) {
    gl.bindFramebuffer(gl.DRAW_FRAMEBUFFER, gl.createFramebuffer());
    const attachments = [[gl.COLOR_ATTACHMENT0, gl.R32F], [gl.DEPTH_ATTACHMENT, gl.DEPTH_COMPONENT32F]];
    for (const [attachment, format] of attachments) {
        const buffer = gl.createRenderbuffer();
        gl.bindRenderbuffer(gl.RENDERBUFFER, buffer);
        gl.renderbufferStorageMultisample(gl.RENDERBUFFER, samples > 1 ? samples : 0, format, width, height);
        gl.framebufferRenderbuffer(gl.DRAW_FRAMEBUFFER, attachment, gl.RENDERBUFFER, buffer);
    }
    gl.viewport(0, 0, width, height);
    gl.clear(gl.DEPTH_BUFFER_BIT);
}

/**
 * The mean of each pixel's samples in the bound target, from the bottom row up.
 * @param {number} width
 * @param {number} height
 */
export function readTarget(width, height) {
    const readFromTarget = () => gl.bindFramebuffer(gl.READ_FRAMEBUFFER, gl.getParameter(gl.DRAW_FRAMEBUFFER_BINDING));
    readFromTarget();
    bindTarget(width, height, 1);
    gl.blitFramebuffer(0, 0, width, height, 0, 0, width, height, gl.COLOR_BUFFER_BIT, gl.NEAREST);
    readFromTarget();
    const rgba = new Float32Array(4 * width * height);
    gl.readPixels(0, 0, width, height, gl.RGBA, gl.FLOAT, rgba);
    const error = gl.getError();
    if (error !== gl.NO_ERROR)
        throw new Error(`WebGL gave the error 0x${error.toString(16)}`);
    return rgba.filter((_, i) => i % 4 === 0);
}
