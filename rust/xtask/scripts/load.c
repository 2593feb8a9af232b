/* Opens a library as Godot does on Windows, and looks for WSRF's entry point in it. */
#include <stdio.h>
#include <windows.h>

int main(int count, char **arguments) {
  HMODULE library = LoadLibraryA(arguments[count - 1]);
  if (!library || !GetProcAddress(library, "wsrf_init")) {
    printf("cannot load it: Windows error %lu\n", GetLastError());
    return 1;
  }
  return !FreeLibrary(library);
}
