#!/bin/bash
# usage: seeds.sh TARGET FOLDER
# Writes a target's first inputs into FOLDER: files of the repository, and small ones of the kinds that it lacks.
set -euo pipefail
folder=$2
files=tests/determinism/files
count=0

keep() {
    count=$((count + 1))
    cat >"$folder/seed-$count"
}

# Each argument is one input, with printf's escapes.
seed() {
    local text
    for text; do keep < <(printf '%b' "$text"); done
}

# 32-bit little-endian numbers, as escapes.
words() {
    local n
    for n; do printf '\\x%02x' $((n & 255)) $((n >> 8 & 255)) $((n >> 16 & 255)) $((n >> 24 & 255)); done
}

filler=$(printf 'Bolo\\x01\\x80\\xff\\x00%.0s' {1..24})

seed_cfg() {
    cp defaults/*.cfg "$folder"
    seed 'materials = [{name = "a", sun_lag = 0.1, emissivity = 0.9, surface = fixed}, {name = b thermal = a}] // c' \
        'presets = [{name = a, camera = {fov = 30}, sensor = {netd = 0.05, band = "3 5"}} {name = b, preset = a}]' \
        '/* c */ {"materials": [{"name": "\\u00e9\\ud83d\\ude00\\n", "thickness": 1e-2}]}'
}

seed_mtl() {
    cp data/models/*.mtl "$folder"
    seed 'newmtl paint\nKd 0.5 0.2 1\nd 0.5\nmap_Kd -s 2 2 1 -o 0.5 0 -clamp on rgb.bmp\nmap_d C:\\\\a\\\\GREY.png\n' \
        'newmtl paint\nthermal glass\nthermal_map model://a/bc%31.dds\nheat_ratio 1 0 0 0\nemissivity 0.5 # c\n' \
        '{"mats": [{"name": "paint", "color": "0.1, 0.1, 0.1, 1.0", "color_multiplier": "2,2,2", "sun_lag": 0.1,
          "tex_albedo": "rgba.tga", "tex_opacity": "grey.png", "tex_thermal": "bc1.dds", "alpha_coverage": true},
          {"name": "b", "thermal": "glass", "color_default": "1 1 1", "max_temperature_black": "9"}]}'
}

seed_values() {
    local land='terrain.size=12\nterrain.relief=2\n'
    seed camera.fov=30 'environment.model=physical\nenvironment.time=2024-06-21T16:20Z' "$land" \
        "${land}road main.points=0 0, 5 5\nobject ball.on_ground=tilt" \
        "${land}terrain.cover=grass\nterrain.forest=1\nenvironment.model=physical" \
        'sensor.blur=0.6\nsensor.k1=-0.1\nsensor.netd=0.05\nsensor.gain=plateau\ncamera.samples=4' \
        'sensor.scientific_mode=true\nsensor.scale_bar=true\nsensor.autogain=false\nsensor.focal_length=9' \
        'object ball.model=worm.gltf\nobject ball.animation=sway\ncamera.mounted_on=box'
}

seed_scene() {
    local scene='[camera]\nposition = 0 -9 3\n[terrain]\nsize = 30\n[road main]\npoints = -9 0, 0 1, 9 0
[object ball]\nmodel = box\nclass = shape\n'
    local flat='[object a]\nmodel = box\n[scatter a]\n'
    seed "${flat}count = 3\narea = -5 -5, 5 5\n[vary]\ncamera.fov = uniform 9 60" \
        "${flat}in_view = 3 12\n[scatter camera]\ntarget = a\ndistance = 6"
    cp data/conformance/*.ini "$folder"
    cp tests/determinism/scenes/*.ini "$folder"
    seed "${scene}[vary]\nenvironment.date = uniform 12-01 02-28\nenvironment.time_of_day = uniform 20:00 05:00
[environment]\ntime = 2024-06-21T16:20Z" \
        "${scene}[vary]\ncamera.fov = normal 40 5 within 30 50\nobject ball.position = choice 0 0 1, 0 0 2
object ball.internal_temperature.0 = choice none, uniform 60 90\nmaterial *.thermal = choice glass water" \
        "${scene}[scatter a]\nobject = choice ball ball\ncount = uniform 1 3\nroad = main\nlanes = 2\ntraffic = left
offset = normal 0 0.1\ngap = 0.2\nscale = uniform 0.5 1\nheat_flow.1 = 9\n[scatter camera]\nroad = main\nheight = 2" \
        "${scene}[scatter a]\nobject = ball\ncount = 2\narea = -5 -5, 5 -5, 0 6\nground = any\nheading = 9\nturn = 5
height = 1\nignore = ball\nkeep_original = true\n[scatter camera]\ntarget = a\ndistance = 6\nelevation = 20" \
        "${scene}[scatter a]\nobject = ball\nin_view = 3 12\n[scatter b]\nobject = ball\nroad = main\nalong = verges
[scatter camera]\narea = -9 -9, -5 -5\npitch = 9\nroll = 1\nheight = 2" \
        "${scene}[row a]\nmodel = choice box sphere\nroad = m*\nalong = verges\nspacing = 4\nfill = 0.8\nstood = uniform 1 9
[row b]\nlike = a\nside = left\ngroup = 2\n[scatter c]\nmodel = box\nscale = 0.5\nmounted_on = a\nin_view = true"
}

epw_rows() {
    local hour
    for hour in {1..24..3}; do
        printf '2001,%s,%d,0,?,15,9,60,99999,0,0,330,400,500,90,0,0,0,0,0,2,5,4\\n' "$1" "$hour"
    done
}

seed_weather() {
    local location='LOCATION,Town,,XX,Made,0,48,2,1,50\n' periods='DATA PERIODS,1,1,Data,Sunday,1/1,12/31\n'
    cp $files/weather.csv "$folder"
    seed "$location$periods$(epw_rows 6,21)" "$location$periods$(epw_rows 12,31)$(epw_rows 1,1)" \
        "${location}COMMENTS 2,Irradiance Time Offset (h):0.2\n$periods$(epw_rows 2,29)" \
        'sep=;\r\ntime;"air temperature (°C)";global_horizontal;wind_speed;cloud_cover;direct_normal;diffuse_horizontal\r
2024-06-21 15:00+01:00;9,5;400;2;0,5;NA;90\r\n2024-06-21 19:00+01:00;11;100;3;1;50;60\r\n' \
        'latitude,longitude,elevation,utc_offset_seconds\n48,2,50,3600\n
time,temperature_2m (°F),shortwave_radiation (W/m²),wind_speed_10m (km/h),dew_point_2m (°C)
2024-06-21T15:00,60,400,9,5\n2024-06-21T19:00,62,100,3,6\n'
}

seed_paths() {
    cp $files/{drive,flight,rows}.csv data/examples/*.csv "$folder"
    seed 'time [s];x (m);y;qx;qy;qz;qw;heat_flow.1\r\n0;0,5;1;0;0;0;1;5\r\n99;2;"3";0;1;0;0;9\r\n' \
        'time\tx\ty\tz\n0\t0\t0\t0\n1\t0\t0\t1\n2\t1\t0\t1\n80\t1\t1\t1\n'
    keep < <(iconv -t UTF-16 $files/flight.csv)
    seed '#timestamp,p_RS_R_x,y,z,q_RS_w,q_RS_x,y,z,v\n1403636580250000000,1,2,3,1,0,0,0,2\n1403636580750000000,2,2,3,0,0,0,1,2\n'
}

seed_calibration() {
    cp $files/lens.yaml "$folder"
    seed '%YAML:1.0\nimage_width: 16\nimage_height: 12\ncamera_matrix: &k\n  data: [14, 0, 8, 0, 14, 6, 0, 0, 1]\nP: *k
distortion_model: rational_polynomial\nD: [0.5, -0.1, 0.001, 0.002, 0.03, 0.8, 0.02, 0.01]\n'
    seed 'cam1:\n  intrinsics: [14, 14, 8, 6]\n  resolution: [16, 12]
  T_cn_cnm1: [[1, 0, 0, -0.1], [0, 1, 0, 0], [0, 0, 1, 0], [0, 0, 0, 1]]\n'
}

# The arguments are the eight words of its pixel format, and any extension.
dds() {
    seed "DDS $(words 124 0 5 6 0 0 3 0 0 0 0 0 0 0 0 0 0 0 "${@:1:8}" 0 0 0 0 0 "${@:9}")$filler"
}

seed_dds() {
    local format
    cp $files/*.dds data/conformance/assets/*.dds "$folder"
    for format in 11 24 28 35 56 65 71 74 77 80 83 86; do dds 32 4 0x30315844 0 0 0 0 0 $format 3 0 1 0; done
    dds 32 0x41 0 16 0x7c00 0x3e0 0x1f 0x8000
    dds 32 0x20000 0 8 0xff 0 0 0
}

seed_npy() {
    seed "\x93NUMPY\x01\x00\x40\x00{'descr': '<f4', 'fortran_order': False, 'shape': (3, 4), }      $filler" \
        "\x93NUMPY\x02\x00$(words 64){'descr': '>f8', 'fortran_order': True, 'shape': (2, 3, 3), }    $filler"
}

seed_exr() {
    cp tests/io/frame/files/*.exr "$folder"
}

seed_obj() {
    cp data/conformance/assets/*.obj "$folder"
    local square='v 0 0 0\nv 2 0 0\nv 2 2 0\nv 0 2 0\n'
    seed "mtllib a.mtl\n${square}v 1 1 0\nvt 0 0\nvn 0 0 1\nusemtl a\nf 1/1/1 2/1/1 -1/1/1 3/1/1 4/1/1\n" \
        "${square}#MRGB ff102030ff405060ff708090ffa0b0c0\ns 1\nf 1 2 3\ns off\nf 1 3 \\\\\n4\n\0" \
        'v 0,5 0 0 1 0 0\r\nv 5000000 1 0 0 255 0\r\nv 0 1 1e-3 0 0 1\r\ng a\r\nf 1//2 2//2 3//2\r\n'
}

seed_ply() {
    local vertices='element vertex 3\nproperty float x\nproperty float y\nproperty float z\n'
    local faces='element face 1\nproperty list uchar int vertex_indices\n'
    cp $files/*.ply "$folder"
    seed "ply\nformat ascii 1.0\n$vertices${faces}end_header\n0 0 0\n1 0 0\n0 1 0\n3 0 1 2\n" \
        "ply\nformat ascii 1.0\ncomment TextureFile rgb.png\n${vertices}property uchar red\nproperty uchar green
property uchar blue\n${faces}property list uchar float texcoord\nproperty int texnumber\nend_header
0 0 0 1 2 3\n1 0 0 9 9 9\n0 1 0 255 0 0\n3 0 1 2 6 0 0 1 0 0 1 0\n" \
        "ply\nformat binary_little_endian 1.0\n${vertices}element tristrips 1\nproperty list int int vertex_indices
end_header\n$(words 0 0 0 0x3f800000 0 0 0 0x3f800000 0 4 0 1 2 -1)"
}

seed_stl() {
    cp $files/*.stl "$folder"
    seed 'solid a\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 1 0\nendloop\nendfacet\nendsolid\n' \
        "$(printf '%80s' COLOR=)$(words 1 0 0 0 0 0 0 0x3f800000 0 0 0 0x3f800000 0)\x1f\x80"
}

seed_gltf() {
    local file
    for file in "$files"/*.{gltf,glb} tests/io/model/files/*/*.gltf tests/shade/files/*.gltf; do keep <"$file"; done
    # Three corners, then three bytes of indices.
    local data='"buffers": [{"byteLength": 40, "uri": "data:;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAAAAECAA=="}]'
    seed '{"asset": {"version": "2.0"}, '"$data"', "bufferViews": [{"buffer": 0, "byteLength": 36, "byteStride": 12},
{"buffer": 0, "byteOffset": 36, "byteLength": 3}, {"buffer": 0, "byteLength": 36, "extensions": {"EXT_meshopt_compression":
{"buffer": 0, "byteLength": 40, "byteStride": 12, "count": 3, "mode": "ATTRIBUTES", "filter": "NONE"}}}],
"accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"},
{"bufferView": 1, "componentType": 5121, "count": 3, "type": "SCALAR"},
{"componentType": 5126, "count": 3, "type": "VEC3", "sparse": {"count": 2, "indices": {"bufferView": 1, "componentType": 5121},
"values": {"bufferView": 0}}}, {"bufferView": 0, "componentType": 5123, "normalized": true, "count": 3, "type": "VEC2"},
{"bufferView": 0, "byteOffset": 0, "componentType": 5126, "count": 2, "type": "SCALAR"}],
"meshes": [{"weights": [0.5], "primitives": [{"mode": 4, "indices": 1, "material": 0, "targets": [{"POSITION": 2}],
"attributes": {"POSITION": 0, "COLOR_0": 2, "TEXCOORD_1": 3}}]}], "images": [{"uri": "rgba.tga"}],
"samplers": [{"wrapS": 33071}], "textures": [{"source": 0, "sampler": 0}], "materials": [{"alphaMode": "BLEND",
"pbrMetallicRoughness": {"baseColorFactor": [1, 1, 1, 0.9], "baseColorTexture": {"index": 0, "extensions":
{"KHR_texture_transform": {"texCoord": 1, "rotation": 1, "scale": [2, 2]}}}}}], "scenes": [{"nodes": [0]}],
"nodes": [{"mesh": 0, "children": [1]}, {"mesh": 0, "scale": [-1, 1, 1], "extensions": {"EXT_mesh_gpu_instancing":
{"attributes": {"TRANSLATION": 0}}}}], "animations": [{"samplers": [{"input": 4, "output": 4}],
"channels": [{"sampler": 0, "target": {"node": 0, "path": "weights"}}]}]}'
}

seed_others() {
    local file bits type
    for file in "$files"/*.{bmp,tga}; do
        type=${file##*.}
        keep < <(printf %s "${type:0:1}" && cat "$file")
    done
    for bits in 1 4 8 16 32; do
        for type in 0 1 2 3; do seed "bBM$(words 0 0 70 40 4 3 $((bits << 16 | 1)) $type 0 0 0 4 0)$filler"; done
    done
    seed "t\x00\x01\x09\x00\x00\x04\x00\x18$(words 0 0x30004)\x08\x20$filler" \
        "t\x00\x00\x0a\x00\x00\x00\x00\x00$(words 0 0x30004)\x10\x00$filler" \
        c000400220440040
}

mkdir -p "$folder"
"seed_$1"
