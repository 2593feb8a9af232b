/* Stands between Godot and the library that WSRF_LIBRARY names. To that library it looks like an
   engine built without 3D and without optional modules, and it logs an error for each use of them.
   A method that WSRF_CHANGED_METHOD names looks as if the engine had changed its signature. */
#include <dlfcn.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A class or method is missing if its name contains one of these. */
static const char *const MISSING[] = {
    "3D", "_3d", "UPNP", "ENet", "WebRTC", "WebSocket", "XR", "GLTF", "CSG", "GridMap", "MeshLibrary",
    "Navigation", "Noise", "RegEx", "ZIP", "SceneMultiplayer", "MultiplayerS", "SceneReplication",
    "Ogg", "MP3", "Theora", "AudioStreamSynchronized", "Interactive", "Playlist"};

enum { STRING = 4, FROM_STRING_NAME = 2 };
typedef const void *Name;
typedef void *Find(const char *);
typedef void Call(void *method, void *object, const void **arguments, void *result);

static Find *engine;
static Call *engine_call;
static void *has_method, *replacement;

static const char *text_of(Name name) {
  static _Thread_local char text[256];
  void *string;
  void *(*constructor)(int, int) = engine("variant_get_ptr_constructor");
  void *(*destructor)(int) = engine("variant_get_ptr_destructor");
  int64_t (*to_utf8)(void *, char *, int64_t) = engine("string_to_utf8_chars");
  ((void (*)(void *, Name *))constructor(STRING, FROM_STRING_NAME))(&string, &name);
  text[to_utf8(&string, text, sizeof text - 1)] = 0;
  ((void (*)(void *))destructor(STRING))(&string);
  return text;
}

static int is_missing(Name name) {
  const char *text = text_of(name);
  for (size_t at = 0; at < sizeof MISSING / sizeof *MISSING; at++) {
    if (strstr(text, MISSING[at])) return 1;
  }
  return 0;
}

static void *refuse(const char *what) {
  char message[300];
  snprintf(message, sizeof message, "The library used %s, which this engine lacks.", what);
  void (*print_error)(const char *, const char *, const char *, int, char) = engine("print_error");
  print_error(message, __func__, __FILE__, __LINE__, 0);
  return NULL;
}

static void *find_method(Name class, Name method, int64_t hash) {
  if (is_missing(class)) return refuse(text_of(class));
  if (is_missing(method)) return refuse(text_of(method));
  const char *changed = getenv("WSRF_CHANGED_METHOD");
  if (changed && !strcmp(text_of(method), changed)) hash ^= 1;
  void *found = ((void *(*)(Name, Name, int64_t))engine("classdb_get_method_bind"))(class, method, hash);
  if (!strcmp(text_of(method), "class_has_method")) has_method = found;
  if (!strcmp(text_of(method), "notify_property_list_changed")) replacement = found;
  return found;
}

static void call(void *method, void *object, const void **arguments, void *result) {
  if (method == replacement) {
    refuse("a method");
  } else if (method == has_method && (is_missing(arguments[0]) || is_missing(arguments[1]))) {
    *(char *)result = 0;
  } else {
    engine_call(method, object, arguments, result);
  }
}

static void *object_of(const char *function, Name class) {
  return is_missing(class) ? refuse(text_of(class)) : ((void *(*)(Name))engine(function))(class);
}

static void *singleton(Name class) { return object_of("global_get_singleton", class); }
static void *construct(Name class) { return object_of("classdb_construct_object2", class); }

static void *find(const char *name) {
  if (!strcmp(name, "classdb_get_method_bind")) return find_method;
  if (!strcmp(name, "object_method_bind_ptrcall")) return call;
  if (!strcmp(name, "global_get_singleton")) return singleton;
  if (!strcmp(name, "classdb_construct_object2")) return construct;
  return engine(name);
}

char wsrf_init(Find *real, void *library, void *initialization) {
  engine = real;
  engine_call = engine("object_method_bind_ptrcall");
  char (*entry)(Find *, void *, void *) = dlsym(dlopen(getenv("WSRF_LIBRARY"), RTLD_NOW), "wsrf_init");
  return entry(find, library, initialization);
}
