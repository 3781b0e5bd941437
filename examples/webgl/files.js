// Reads the files of an export: tables, and images with their mip levels.

/** @typedef {{width: number, height: number, rgba: Float32Array}} Level */

const NPY_HEADER_SIZE = 128;

/** @param {string} url */
export async function download(url) {
    const response = await fetch(url);
    if (!response.ok)
        throw new Error(`cannot read ${url}: ${response.statusText}`);
    return response;
}

export class Folder {
    /**
     * @param {Export} scene
     * @param {Map<string, ArrayBuffer>} tables
     * @param {Map<string, Level>} images
     */
    constructor(scene, tables, images) {
        this.scene = scene;
        this.tables = tables;
        this.images = images;
    }

    /** @param {string} url ends in a slash */
    static async open(url) {
        /** @type {Export} */
        const scene = await (await download(url + "export.json")).json();
        if (scene.format !== 1)
            throw new Error(`the export has format ${scene.format}, not 1`);
        const folder = new Folder(scene, new Map(), new Map());
        for (const name of scene.files) {
            const bytes = await (await download(url + name)).arrayBuffer();
            if (name.endsWith(".npy"))
                folder.tables.set(name, bytes);
            else if (name.endsWith(".png"))
                folder.images.set(name, await decodePng(bytes));
        }
        return folder;
    }

    /** @param {string} name */
    floats(name) {
        return new Float32Array(listed(this.tables, name), NPY_HEADER_SIZE);
    }

    /** @param {string} name */
    integers(name) {
        return new Uint32Array(listed(this.tables, name), NPY_HEADER_SIZE);
    }

    /**
     * All levels down to 1×1, as linear values.
     * @param {string[]} names the files of the first levels
     * @param {boolean} isSrgb
     */
    mipLevels(names, isSrgb) {
        const levels = names.map(name => listed(this.images, name)).map(level => isSrgb ? decodeSrgb(level) : level);
        for (let last = levels[levels.length - 1]; last.width > 1 || last.height > 1;)
            levels.push(last = shrink(last));
        return levels;
    }
}

/**
 * @template T
 * @param {Map<string, T>} files
 * @param {string} name
 */
function listed(files, name) {
    const file = files.get(name);
    if (!file)
        throw new Error(`${name} is not among the export's files`);
    return file;
}

// ---- Mip levels -----------------------------------------------------------------------------------------------------

/** @param {Level} level */
function decodeSrgb(level) {
    const decode = (/** @type {number} */ c) => c <= 0.04045 ? c / 12.92 : ((c + 0.055) / 1.055) ** 2.4;
    return { ...level, rgba: level.rgba.map((value, i) => i % 4 === 3 ? value : decode(value)) };
}

/**
 * For each texel of the halved side, the texels that it covers and their weights: three, if the side is odd.
 * @param {number} side
 */
function boxFilter(side) {
    const length = Math.max(1, side >> 1), span = side / length;
    return Array.from({ length }, (_, to) => {
        const start = to * span, end = Math.min(start + span, side), taps = [];
        for (let from = Math.floor(start); from < end; from++)
            taps.push({ from, weight: (Math.min(from + 1, end) - Math.max(from, start)) / span });
        return taps;
    });
}

/** @param {Level} level */
function shrink(level) {
    const columns = boxFilter(level.width), rows = boxFilter(level.height);
    const rgba = new Float32Array(4 * columns.length * rows.length);
    for (let i = 0; i < rgba.length / 4; i++) {
        for (const y of rows[Math.floor(i / columns.length)])
            for (const x of columns[i % columns.length])
                for (let c = 0; c < 4; c++)
                    rgba[4 * i + c] += x.weight * y.weight * level.rgba[4 * (y.from * level.width + x.from) + c];
    }
    return { width: columns.length, height: rows.length, rgba };
}

// ---- PNG ------------------------------------------------------------------------------------------------------------

// A browser's own decoder keeps only 8 of the 16 bits that the terrain's maps have.

/**
 * @param {number} filter
 * @param {number} left
 * @param {number} up
 * @param {number} corner
 */
function predict(filter, left, up, corner) {
    if (filter < 4)
        return [0, left, up, (left + up) >> 1][filter];
    const toLeft = Math.abs(up - corner), toUp = Math.abs(left - corner), toCorner = Math.abs(left + up - 2 * corner);
    return toLeft <= toUp && toLeft <= toCorner ? left : toUp <= toCorner ? up : corner;
}

/** @param {ArrayBuffer} file */
async function inflatePng(file) {
    const view = new DataView(file), parts = [];
    for (let at = 8; at < file.byteLength; at += 12 + view.getUint32(at))
        if (new TextDecoder().decode(file.slice(at + 4, at + 8)) === "IDAT")
            parts.push(file.slice(at + 8, at + 8 + view.getUint32(at)));
    // @ts-ignore TypeScript knows this class from 5.1 on
    const stream = new Blob(parts).stream().pipeThrough(new DecompressionStream("deflate"));
    return new Uint8Array(await new Response(stream).arrayBuffer());
}

/**
 * An export's PNGs have 8 or 16 bits, and neither a palette nor interlacing.
 * @param {ArrayBuffer} file
 * @returns {Promise<Level>}
 */
async function decodePng(file) {
    const header = new DataView(file, 16), width = header.getUint32(0), height = header.getUint32(4);
    const bits = header.getUint8(8), hasColour = header.getUint8(9) & 2, hasAlpha = header.getUint8(9) & 4;
    const channels = (hasColour ? 3 : 1) + (hasAlpha ? 1 : 0), step = channels * bits / 8, rowSize = width * step;

    const filtered = await inflatePng(file), bytes = new Uint8Array(rowSize * height);
    for (let y = 0, at = 0; y < height; y++) {
        const filter = filtered[at + y];
        for (let x = 0; x < rowSize; x++, at++) {
            const left = x >= step ? bytes[at - step] : 0, up = y ? bytes[at - rowSize] : 0;
            const corner = x >= step && y ? bytes[at - rowSize - step] : 0;
            bytes[at] = filtered[at + y + 1] + predict(filter, left, up, corner);
        }
    }

    const value = (/** @type {number} */ i) =>
        bits === 8 ? bytes[i] / 255 : (256 * bytes[2 * i] + bytes[2 * i + 1]) / 65535;
    const rgba = new Float32Array(4 * width * height);
    for (let i = 0; i < width * height; i++) {
        for (let c = 0; c < 3; c++)
            rgba[4 * i + c] = value(i * channels + (hasColour ? c : 0));
        rgba[4 * i + 3] = hasAlpha ? value((i + 1) * channels - 1) : 1;
    }
    return { width, height, rgba };
}
