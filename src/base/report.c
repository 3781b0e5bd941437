#include "base/report.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void report_error(Report *report, bolo_status status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(report->message, sizeof report->message, format, arguments);
    va_end(arguments);
    report->status = status;
}

void report_prefix(Report *report, const char *format, ...)
{
    char prefix[sizeof report->message / 2];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(prefix, sizeof prefix, format, arguments);
    va_end(arguments);

    size_t length = strlen(prefix);
    memmove(report->message + length, report->message, sizeof report->message - length);
    memcpy(report->message, prefix, length);
    report->message[sizeof report->message - 1] = '\0';
}

void report_warning(const Report *report, const char *format, ...)
{
    if (!report->warning_handler)
        return;
    char message[sizeof report->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    report->warning_handler(message, report->user);
}
