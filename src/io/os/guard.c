#include "io/os/guard.h"

#include "base/maths.h"
#include "io/os/child.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>

// Sound files take a small part of these: see docs/models.md.
static const double BASE_SECONDS = 1.5, SECONDS_PER_BYTE = 4e-6;
enum { BASE_BYTES = 256 << 20, BYTES_PER_BYTE = 256 };

// A fork copies the locks that other threads hold, and nobody releases them in the child. Another try has better luck,
// and has more patience in case the machine is only very busy.
static const double STALL_SECONDS[] = {1, 4, 16};

// The child sends any warnings, and then an error or the result. Each is a heading and `size` bytes.
typedef enum Topic { TOPIC_WARNING, TOPIC_ERROR, TOPIC_RESULT } Topic;

typedef struct Heading {
    uint32_t topic, status;
    size_t size;
} Heading;

// ---- In the child ---------------------------------------------------------------------------------------------------

static void send_item(Child *self, Heading heading, const void *bytes)
{
    if (child_pass(self, &heading, sizeof heading))
        child_pass(self, (void *)bytes, heading.size);
}

static void send_warning(const char *message, void *self)
{
    send_item(self, (Heading){TOPIC_WARNING, BOLO_OK, strlen(message)}, message);
}

static void run_in_child(Child *self, const void *context)
{
    const GuardedCall *call = context;
    Report report = {.warning_handler = send_warning, .user = self};
    Bytes result = {0};
    if (call->job(call->context, &result, &report))
        send_item(self, (Heading){TOPIC_RESULT, BOLO_OK, result.count}, result.items);
    else
        send_item(self, (Heading){TOPIC_ERROR, report.status, strlen(report.message)}, report.message);
}

// ---- In the parent --------------------------------------------------------------------------------------------------

// After a failure of the child's, its state has the cause and the report is untouched.
static bool receive(Child *child, Bytes *result, Report *report)
{
    for (Heading heading; child_pass(child, &heading, sizeof heading);) {
        char message[sizeof report->message] = "";
        size_t room = heading.topic == TOPIC_RESULT ? child->limits.bytes : sizeof message - 1;
        if (heading.size > room || child->received > child->limits.bytes)
            return FAIL(report, BOLO_ERROR_INPUT, "it holds more than a sound file of its size can");
        if (heading.topic == TOPIC_RESULT)
            return ARRAY_RESERVE(*result, heading.size, report) &&
                   child_pass(child, result->items, result->count = heading.size);
        if (!child_pass(child, message, heading.size))
            break;
        if (heading.topic != TOPIC_WARNING)
            return FAIL(report,
                        heading.status <= BOLO_ERROR_UNSUPPORTED ? (bolo_status)heading.status : BOLO_ERROR_INPUT, "%s",
                        message);
        report_warning(report, "%s", message);
    }
    return false;
}

static void explain(const Child *child, const char *decoder, Report *report)
{
    if (child->state == CHILD_DIED)
        report_error(report, BOLO_ERROR_INPUT,
                     "cannot read the file: %s crashed on it, so it is probably damaged; export it again", decoder);
    else if (child->state == CHILD_OUT_OF_TIME)
        report_error(report, BOLO_ERROR_INPUT,
                     "cannot read the file: %s is not done after %d ms, far longer than a file of this size takes, "
                     "so it is probably damaged; export it again",
                     decoder, (int)min_double(1e3 * child->limits.cpu_seconds, INT32_MAX));
    else if (child->state == CHILD_STALLED)
        report_error(report, BOLO_ERROR_INPUT,
                     "cannot read the file: the process that reads it keeps stalling; BOLO_NO_FORK=1 does without one");
}

static bool run_here(const GuardedCall *call, Bytes *result, Report *report)
{
    // A decoder may have globals, as Assimp has for its error text. A child has its own, and never takes this lock.
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&lock);
    bool ok = call->job(call->context, result, report);
    pthread_mutex_unlock(&lock);
    return ok;
}

static bool run_apart(const GuardedCall *call, Bytes *result, Report *report)
{
    Child child = {.state = CHILD_STALLED};
    bool ok = false;
    for (size_t i = 0; i < COUNT_OF(STALL_SECONDS) && child.state == CHILD_STALLED; i++) {
        ARRAY_FREE(*result);
        ChildLimits limits = {BASE_SECONDS + SECONDS_PER_BYTE * (double)call->size,
                              BASE_BYTES + BYTES_PER_BYTE * call->size, STALL_SECONDS[i]};
        if (!child_start(&child, limits, run_in_child, call)) {
            report_warning(report, "%s: it is read with no guard against damage, since no process can be started: %s",
                           call->path, strerror(errno));
            return run_here(call, result, report);
        }
        ok = receive(&child, result, report);
        child_finish(&child);
    }
    explain(&child, call->decoder, report);
    return ok;
}

bool guard_run(const GuardedCall *call, Bytes *result, Report *report)
{
    const char *no_fork = getenv("BOLO_NO_FORK");
    bool may_fork = !no_fork || !*no_fork || strcmp(no_fork, "0") == 0;
    bool ok = (may_fork ? run_apart : run_here)(call, result, report);
    if (!ok)
        ARRAY_FREE(*result);
    return ok;
}
