// For tests on Linux: answers the macOS calls of darwin-kernel.ts from /proc, with xnu's layouts and errors.
// Linux has no serial numbers, so pids serve, and it forgets an orphan's parent, as macOS does at worst.
#define _GNU_SOURCE
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#define ROW_BYTES 648
#define MOST_ARGUMENT_BYTES (1024 * 1024)
#define PUT(record, offset, type, value) memcpy((char *)(record) + (offset), &(type){value}, sizeof(type))

struct process {
  int pid, parent, group, session, foreground;
  char state, name[17];
  unsigned long long ticks;
};

static int failure;
void fail_with(int error) { failure = error; }
static int fail(int error) { return errno = error, -1; }

static long read_proc(int pid, const char *file, char *into, long room) {
  char path[64];
  snprintf(path, sizeof path, "/proc/%d/%s", pid, file);
  int fd = open(path, O_RDONLY | O_CLOEXEC);
  if (fd < 0) return -1;
  long length = 0, got;
  while (length < room && (got = read(fd, into + length, room - length)) > 0) length += got;
  close(fd);
  return length;
}

static int look_up(int pid, struct process *found) {
  char stat[1024] = {0};
  if (read_proc(pid, "stat", stat, sizeof stat - 1) <= 0) return 0;
  char *name_end = strrchr(stat, ')');
  *name_end = 0;
  *found = (struct process){.pid = pid};
  // macOS keeps one byte more of a name than Linux does.
  char link[64], path[4096] = {0};
  snprintf(link, sizeof link, "/proc/%d/exe", pid);
  const char *name = strchr(stat, '(') + 1;
  if (strlen(name) == 15 && readlink(link, path, sizeof path - 1) > 0) name = strrchr(path, '/') + 1;
  strncpy(found->name, name, 16);
  sscanf(name_end + 2, "%c %d %d %d %*d %d %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %llu", &found->state,
         &found->parent, &found->group, &found->session, &found->foreground, &found->ticks);
  return 1;
}

static int is_live(int pid, struct process *found) { return look_up(pid, found) && found->state != 'Z'; }

static int next_process(DIR *all, struct process *found) {
  for (struct dirent *entry; (entry = readdir(all));)
    if (look_up(atoi(entry->d_name), found)) return 1;
  return 0;
}

static int64_t boot_time(void) {
  static long long seconds;
  if (seconds) return seconds;
  FILE *stat = fopen("/proc/stat", "r");
  char line[256];
  while (fgets(line, sizeof line, stat) && sscanf(line, "btime %lld", &seconds) != 1) {}
  fclose(stat);
  return seconds;
}

static void put_row(char *row, const struct process *process) {
  memset(row, 0, ROW_BYTES);
  PUT(row, 0, int64_t, boot_time() + process->ticks / 100);
  PUT(row, 8, int32_t, process->ticks % 100 * 10000);
  PUT(row, 36, char, process->state == 'Z' ? 5 : 2);
  PUT(row, 40, int32_t, process->pid);
  memcpy(row + 243, process->name, 17);
  PUT(row, 560, int32_t, process->parent);
  PUT(row, 564, int32_t, process->group);
  PUT(row, 576, int32_t, process->foreground < 0 ? 0 : process->foreground);
}

static int table(const int *only, char *into, size_t *size) {
  size_t needed = 0;
  DIR *all = opendir("/proc");
  for (struct process process; next_process(all, &process);) {
    if (only && process.pid != *only) continue;
    if (needed + ROW_BYTES <= *size) put_row(into + needed, &process);
    needed += ROW_BYTES;
  }
  closedir(all);
  if (needed > *size) return fail(ENOMEM);
  return *size = needed, 0;
}

static int invocation(int pid, char *into, size_t *size) {
  struct process process;
  char link[64];
  if (*size <= 4 || *size - 4 > MOST_ARGUMENT_BYTES || !is_live(pid, &process)) return fail(EINVAL);
  snprintf(link, sizeof link, "/proc/%d/exe", pid);
  long at = readlink(link, into + 4, 1024);
  if (at < 0) return fail(EINVAL);
  at += 4;
  do into[at++] = 0;
  while (at % 8 != 4);
  long length = read_proc(pid, "cmdline", into + at, *size - at);
  if (length <= 0) return fail(EINVAL);
  int count = 0;
  for (; length > 0; length--) count += into[at++] == 0;
  PUT(into, 0, int32_t, count);
  int is_protected = !strcmp(process.name, "sleep") || !strcmp(process.name, "sh");
  if (!is_protected && (length = read_proc(pid, "environ", into + at, *size - at)) > 0) at += length;
  return *size = at, 0;
}

int sysctl(int *name, unsigned count, void *into, size_t *size, void *update, size_t update_size) {
  if (failure) return fail(failure);
  if (update || update_size) return fail(EPERM);
  if (count < 3 || name[0] != 1) return fail(ENOENT);
  if (name[1] == 49) return invocation(name[2], into, size);
  if (name[1] != 14) return fail(ENOENT);
  if (name[2] == 0) return table(NULL, into, size);
  return name[2] == 1 && count == 4 ? table(name + 3, into, size) : fail(EINVAL);
}

int sysctlbyname(const char *name, char *into, size_t *size, void *update, size_t update_size) {
  if (strcmp(name, "kern.bootsessionuuid") || update || update_size) return fail(ENOENT);
  if (*size < 37) return fail(ENOMEM);
  read_proc(getpid(), "../sys/kernel/random/boot_id", into, 36);
  return into[36] = 0, *size = 37, 0;
}

// Unlike the others, it fails with 0.
int proc_pidinfo(int pid, int flavor, uint64_t with_zombies, void *into, int room) {
  struct process process;
  if (flavor != 17) return fail(EINVAL), 0;
  if (room < 56) return fail(ENOMEM), 0;
  if (!(with_zombies ? look_up : is_live)(pid, &process)) return fail(ESRCH), 0;
  memset(into, 0, 56);
  PUT(into, 16, uint64_t, pid);
  PUT(into, 24, uint64_t, process.parent);
  return 56;
}

pid_t getsid(pid_t pid) {
  struct process process;
  return is_live(pid ? pid : getpid(), &process) ? process.session : fail(ESRCH);
}

struct event {
  uint64_t id;
  int16_t filter;
  uint16_t flags;
  uint32_t notes;
  int64_t data, own;
};

// There is one queue, and a fork is seen as a change in the sum of the children's pids.
static struct { int pid; uint32_t notes; long children; } watches[1024];
static int watch_count;
static struct pollfd input;

int kqueue(void) { return watch_count = 0, input = (struct pollfd){.fd = -1, .events = POLLIN}, 1000; }

static long children_of(int pid) {
  long sum = 0;
  DIR *all = opendir("/proc");
  for (struct process process; next_process(all, &process);) sum += process.parent == pid ? process.pid : 0;
  closedir(all);
  return sum;
}

static int subscribe(const struct event *change) {
  struct process process;
  if (change->flags != 1) return fail(EINVAL);
  if (change->filter == -1) return input.fd = change->id, 0;
  if (change->filter != -5) return fail(EINVAL);
  if (!is_live(change->id, &process)) return fail(ESRCH);
  watches[watch_count].pid = change->id;
  watches[watch_count].notes = change->notes;
  watches[watch_count++].children = children_of(change->id);
  return 0;
}

static int has_fired(void) {
  struct process process;
  for (int at = 0; at < watch_count; at++) {
    uint32_t notes = watches[at].notes;
    if (!is_live(watches[at].pid, &process) && notes & 0x80000000) return watches[at] = watches[--watch_count], 1;
    long before = watches[at].children;
    if ((watches[at].children = children_of(watches[at].pid)) > before && notes & 0x40000000) return 1;
  }
  return 0;
}

int kevent(int queue, const struct event *changes, int change_count, struct event *events, int room,
           const struct timespec *timeout) {
  if (queue != 1000) return fail(EBADF);
  for (int at = 0; at < change_count; at++)
    if (subscribe(changes + at) < 0) return -1;
  if (room == 0) return 0;
  if (timeout->tv_nsec >= 1000000000) return fail(EINVAL);
  memset(events, 0, room * sizeof *events);
  for (long left = timeout->tv_sec * 1000 + timeout->tv_nsec / 1000000;; left -= 5) {
    if (has_fired() || poll(&input, 1, left > 0 ? 5 : 0) > 0) return 1;
    if (left <= 0) return 0;
  }
}
