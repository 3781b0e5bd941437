// Looks into a glTF file's JSON for what Assimp would misread, or blame on something else.
#include "io/cfg.h"
#include "io/model_source.h"
#include "io/text.h"

// A GLB file's magic, version and length, then the length and type of its JSON chunk.
enum { GLB_LENGTH_AT = 8, GLB_JSON_LENGTH_AT = 12, GLB_JSON_AT = 20 };

static char *copy_json(const ModelSource *source, Report *report)
{
    const uint8_t *json = source->bytes.items;
    size_t size = source->bytes.count, length = size;
    if (size >= GLB_JSON_AT && memcmp(json, "glTF", 4) == 0) {
        length = read_little_endian(json + GLB_JSON_LENGTH_AT, 4);
        if (read_little_endian(json + GLB_LENGTH_AT, 4) > size || length > size - GLB_JSON_AT) {
            report_error(report, BOLO_ERROR_INPUT, "%s: the file is cut short after %zu bytes", source->path, size);
            return NULL;
        }
        json += GLB_JSON_AT;
    }
    char *text = memory_alloc(length + 1, 1, report);
    if (text)
        memcpy(text, json, length);
    return text;
}

static bool check_extensions(const CfgNode *root, const char *path, Report *report)
{
    static const char *const UNREAD[] = {"KHR_draco_mesh_compression", "EXT_meshopt_compression",
                                         "KHR_meshopt_compression",    "KHR_mesh_quantization",
                                         "EXT_mesh_gpu_instancing",    NULL};
    const CfgNode *required = cfg_find(root, "extensionsRequired");
    if (!required)
        return true;
    CFG_FOR_EACH(extension, required)
    if (text_find_name(UNREAD, extension->text) >= 0)
        return FAIL(report, BOLO_ERROR_UNSUPPORTED,
                    "%s: the model needs the glTF extension %s, which is not supported; export it without", path,
                    extension->text);
    return true;
}

bool gltf_prepare(ModelSource *source, Report *report)
{
    model_source_drop_byte_order_mark(source);
    char *json = copy_json(source, report);
    if (!json)
        return false;
    Cfg cfg = {0};
    bool ok = (cfg_starts_with_brace(json) ||
               FAIL(report, BOLO_ERROR_INPUT, "%s: this is neither glTF's JSON nor a GLB file", source->path)) &&
              cfg_parse(&cfg, json, source->path, report) && check_extensions(cfg.nodes.items, source->path, report);
    cfg_free(&cfg);
    memory_free(json);
    return ok;
}
