// Git reaches even a local remote through `sh -c "git-upload-pack 'PATH'"`, and no real sh runs under Wine.
// This one runs a single program with quoted words, and refuses anything else.
#include <stdio.h>
#include <wchar.h>
#include <windows.h>

static wchar_t line[1 << 17], word[1 << 15];
static size_t length;

// Adds a word to the command line, as the C runtime will read it back.
static void add(const wchar_t *text) {
  line[length++] = L'"';
  for (size_t slashes = 0;; text++) {
    if (*text == L'"' || !*text)
      for (slashes += *text ? 1 : 0; slashes > 0; slashes--) line[length++] = L'\\';
    if (!*text) break;
    slashes = *text == L'\\' ? slashes + 1 : 0;
    line[length++] = *text;
  }
  line[length++] = L'"';
  line[length++] = L' ';
}

static int refuse(const wchar_t *what) {
  fprintf(stderr, "sh: this stand-in cannot run %ls\n", what);
  return 127;
}

int wmain(int count, wchar_t **args) {
  if (count < 3 || wcscmp(args[1], L"-c")) return refuse(L"a script");
  for (const wchar_t *at = args[2]; *(at += wcsspn(at, L" "));) {
    size_t size = 0;
    for (BOOL isQuoted = FALSE; *at && (isQuoted || *at != L' '); at++) {
      if (*at == L'\'') isQuoted = !isQuoted;
      else if (!isQuoted && wcschr(L"|&;<>()$`\"\n*?", *at)) return refuse(args[2]);
      else word[size++] = !isQuoted && *at == L'\\' && at[1] ? *++at : *at;
    }
    word[size] = 0;
    add(word);
  }
  STARTUPINFOW startup = {.cb = sizeof startup,
                          .dwFlags = STARTF_USESTDHANDLES,
                          .hStdInput = GetStdHandle(STD_INPUT_HANDLE),
                          .hStdOutput = GetStdHandle(STD_OUTPUT_HANDLE),
                          .hStdError = GetStdHandle(STD_ERROR_HANDLE)};
  PROCESS_INFORMATION child;
  if (!CreateProcessW(NULL, line, NULL, NULL, TRUE, 0, NULL, NULL, &startup, &child)) return refuse(args[2]);
  DWORD code = 1;
  WaitForSingleObject(child.hProcess, INFINITE);
  GetExitCodeProcess(child.hProcess, &code);
  return code;
}
