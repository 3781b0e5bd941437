// The ratios as bars, in SVG.
#include "standings.h"

enum { WIDTH = 640, LEFT = 130, RIGHT = 56, TOP = 66, ROW = 34, BAR = 12, MARGIN = 12 };

static const struct {
    const Ratio *ratio;
    const char *colour, *legend;
} SERIES[] = {
    {&RATIOS[RATIO_LLVMPIPE], "#d9622b", "llvmpipe, shaded"},
    {&RATIOS[RATIO_EMBREE], "#3b6ea5", "Embree, hits alone"},
};

static void write_bar(FILE *out, int x, int y, double length, const char *colour, const char *label)
{
    fprintf(out, "<rect x=\"%d\" y=\"%d\" width=\"%.1f\" height=\"%d\" fill=\"%s\"/>", x, y, length, BAR, colour);
    fprintf(out, "<text x=\"%.1f\" y=\"%d\" font-size=\"11\">%s</text>\n", x + length + 5, y + BAR - 2, label);
}

static void write_row(FILE *out, const Standings *scenes, const char *title, int y, double scale)
{
    fprintf(out, "<text x=\"%d\" y=\"%d\" text-anchor=\"end\"%s>%s</text>\n", LEFT - 8, y + BAR + 4,
            scenes->count > 1 ? " font-weight=\"bold\"" : "", title);
    for (int i = 0; i < (int)COUNT_OF(SERIES); i++) {
        double ratio = standings_mean(scenes, SERIES[i].ratio, false);
        char label[32];
        snprintf(label, sizeof label, "%.1f×", ratio);
        write_bar(out, LEFT, y + i * (BAR + 1), ratio * scale, SERIES[i].colour, label);
    }
}

bool write_chart(const Standings *standings, FILE *out)
{
    double most = 1;
    for (size_t i = 0; i < standings->count; i++)
        for (size_t k = 0; k < COUNT_OF(SERIES); k++)
            most = max_double(most, result_ratio(&standings->results[i], SERIES[k].ratio));
    double scale = (WIDTH - LEFT - RIGHT) / most;
    int mean_y = TOP + (int)standings->count * ROW + MARGIN / 2, bottom = mean_y + ROW, height = bottom + 2 * MARGIN;

    fprintf(out,
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" viewBox=\"0 0 %d %d\" "
            "font-family=\"sans-serif\" font-size=\"12\" fill=\"#222\">\n"
            "<rect width=\"100%%\" height=\"100%%\" fill=\"#fff\"/>\n"
            "<text x=\"%d\" y=\"24\" font-size=\"14\" font-weight=\"bold\">"
            "How many times as fast Bolo's whole frame is, on %d thread%s</text>\n",
            WIDTH, height, WIDTH, height, MARGIN, standings->rules.threads, standings->rules.threads > 1 ? "s" : "");
    for (int i = 0; i < (int)COUNT_OF(SERIES); i++)
        write_bar(out, LEFT + 150 * i, 38, BAR, SERIES[i].colour, SERIES[i].legend);
    fprintf(out,
            "<path d=\"M%.1f %dV%d\" stroke=\"#999\" stroke-dasharray=\"3\"/>"
            "<text x=\"%.1f\" y=\"%d\" text-anchor=\"middle\" font-size=\"11\" fill=\"#666\">1×</text>\n",
            LEFT + scale, TOP - 6, bottom, LEFT + scale, bottom + MARGIN);
    for (size_t i = 0; i < standings->count; i++)
        write_row(out, &(Standings){.results = &standings->results[i], .count = 1}, standings->results[i].name,
                  TOP + (int)i * ROW, scale);
    write_row(out, standings, "geometric mean", mean_y, scale);
    fputs("</svg>\n", out);
    return true;
}
