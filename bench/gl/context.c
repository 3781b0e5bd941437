#include "context.h"

#include "base/memory.h"

#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>

static bool open_on(GlContext *context, EGLenum platform, void *device)
{
    static const EGLint WANTED[] = {
        EGL_CONTEXT_MAJOR_VERSION,           4,       EGL_CONTEXT_MINOR_VERSION, 5, EGL_CONTEXT_OPENGL_PROFILE_MASK,
        EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT, EGL_NONE};
    *context = (GlContext){.display = eglGetPlatformDisplay(platform, device, NULL)};
    if (context->display && eglInitialize(context->display, NULL, NULL) && eglBindAPI(EGL_OPENGL_API))
        context->context = eglCreateContext(context->display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, WANTED);
    if (context->context && eglMakeCurrent(context->display, EGL_NO_SURFACE, EGL_NO_SURFACE, context->context))
        return true;
    gl_context_close(context);
    return false;
}

bool gl_context_open(GlContext *context, Report *report)
{
    PFNEGLQUERYDEVICESEXTPROC query_devices = (PFNEGLQUERYDEVICESEXTPROC)eglGetProcAddress("eglQueryDevicesEXT");
    EGLDeviceEXT devices[16];
    EGLint count = 0;
    if (query_devices && query_devices(COUNT_OF(devices), devices, &count))
        for (EGLint i = 0; i < count; i++)
            if (open_on(context, EGL_PLATFORM_DEVICE_EXT, devices[i]))
                return true;
    return open_on(context, EGL_PLATFORM_SURFACELESS_MESA, NULL) ||
           FAIL(report, BOLO_ERROR_UNSUPPORTED,
                "EGL has no device with OpenGL 4.5; without a GPU, install libegl-mesa0 and libgl1-mesa-dri");
}

void gl_context_close(GlContext *context)
{
    if (context->display) {
        eglMakeCurrent(context->display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
        eglTerminate(context->display);
        eglReleaseThread();
    }
    *context = (GlContext){0};
}
