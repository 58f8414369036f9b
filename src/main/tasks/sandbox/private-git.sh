# Runs inside a sandbox, where the repository is read-only. Git works there on a private one, $OWN, which borrows its
# objects. Muster puts GIT, ROOT, RECORD (the worktree's git folder), COMMON, OWN, HOOKS and START before this text.

real() { (unset GIT_DIR GIT_INDEX_FILE GIT_WORK_TREE; exec "$GIT" --git-dir="$RECORD" "$@") </dev/null; }
own() { "$GIT" --git-dir="$OWN" --work-tree="$ROOT" -c core.hooksPath=/dev/null "$@"; }
setting() { "$GIT" config --file "$OWN/config.$$" --add "$@"; }
# Whole, since other commands may be reading it.
put() { mkdir -p "$(dirname "$OWN/$1")" && echo "$2" >"$OWN/new.$$" && mv "$OWN/new.$$" "$OWN/$1"; }
log_size() { echo $(($(cat "$RECORD/logs/HEAD" 2>/dev/null | wc -c))); }

create() {
  mkdir -p "$OWN/objects/info" "$OWN/refs/heads" "$OWN/info"
  printf '%s\n' "$COMMON/objects" >"$OWN/objects/info/alternates"
  setting core.repositoryFormatVersion 1
  setting extensions.objectFormat "$(real rev-parse --show-object-format)"
  setting include.path "$COMMON/config"
  setting include.path "$RECORD/config.worktree"
  # A new section, so that it comes after what is included.
  printf '[core]\nbare = false\nsplitIndex = false\nfsmonitor = false\n' >>"$OWN/config.$$"
  setting core.hooksPath "$HOOKS"
  # Its packed refs are the borrowed ones, and are written anew each time.
  for name in commit.gpgSign tag.gpgSign maintenance.auto gc.packRefs; do setting $name false; done
  setting gc.auto 0
  # These often depend on where the repository is.
  for name in user.name user.email; do value=$(real config $name) && setting $name "$value"; done
  mv "$OWN/config.$$" "$OWN/config"
  for path in "$COMMON/shallow" "$COMMON/info/attributes"; do
    [ ! -e "$path" ] || ln -sfn "$path" "$OWN/${path#"$COMMON"/}"
  done
  for path in "$RECORD/info/sparse-checkout" "$RECORD/git-crypt" "$RECORD"/sharedindex.*; do
    [ ! -e "$path" ] || ln -sfn "$path" "$OWN/${path#"$RECORD"/}"
  done
}

look() {
  tip=$(real rev-parse --quiet --verify HEAD)
  branch=$(real symbolic-ref --quiet HEAD)
  seen="$tip $branch $(log_size)"
}

borrow_refs() {
  mkdir -p "$OWN/info"
  real for-each-ref --format='%(objectname) %(refname)' refs/heads refs/remotes refs/tags >"$OWN/refs.$$"
  mv "$OWN/refs.$$" "$OWN/packed-refs"
  {
    cat "$COMMON/info/exclude" 2>/dev/null
    echo
    # Claude Code guards some names by mounting a device on each.
    for place in "$ROOT" "${START:-$ROOT}" .; do
      for path in "$place"/.[!.]* "$place"/.claude/* "$place"/.claude/.[!.]*; do
        [ ! -c "$path" ] || printf '**/%s\n' "${path#"$place"/}"
      done
    done
  } >"$OWN/exclude.$$"
  mv "$OWN/exclude.$$" "$OWN/info/exclude"
}

is_unsettled() { set -- "$OWN"/unsettled-*; [ -e "$1" ]; }

# Muster or the user has moved the task's branch, which is what counts.
follow() {
  if [ -e "$OWN/HEAD" ] && ! is_unsettled && [ "$(own rev-parse --quiet --verify HEAD)" = "$tip" ]; then
    has_index=1
  fi
  create
  (cd "$OWN" && rm -rf rebase-merge rebase-apply sequencer MERGE_* CHERRY_PICK_HEAD REVERT_HEAD unsettled-* followed)
  # In a file of its own, since the borrowed one moves with any branch that the agent works on.
  [ -z "$branch" ] || put "$branch" "$tip"
  put HEAD "${branch:+ref: }${branch:-$tip}"
  # With its time, or git would trust entries that it should look at again.
  [ -n "$has_index" ] || { cp -p "$RECORD/index" "$OWN/new.$$" && mv "$OWN/new.$$" "$OWN/index"; }
  put seen "$seen"
}

put_back_other_refs() {
  for ref in $(cd "$OWN" && find refs/heads refs/tags refs/remotes -type f 2>/dev/null); do
    [ "$ref" != "$branch" ] || continue
    was=$(real rev-parse --quiet --verify "$ref") || continue
    if [ "$was" != "$(cat "$OWN/$ref")" ] && [ "${ref#refs/remotes/}" = "$ref" ]; then
      echo "muster: The sandbox does not let $ref move. Work on ${branch#refs/heads/}." >&2
      code=1
    fi
    rm -f "$OWN/$ref"
  done
}

# Whether HEAD, which is $now on the branch $on, is the task's work, and not a look at somebody else's.
is_at_rest() {
  for name in MERGE_HEAD rebase-merge rebase-apply; do [ ! -e "$OWN/$name" ] || return 1; done
  [ -z "$(own ls-files --unmerged -- :/)" ] || return 1
  case $on in "$branch" | "$(cat "$OWN/followed" 2>/dev/null || echo none)") return 0 ;; esac
  [ "$now" != "$tip" ] || return 0
  own merge-base --is-ancestor "$tip" HEAD || return 1
  [ -f "$OWN/$on" ] || ! real cat-file -e "$now" 2>/dev/null
}

# Muster takes the offer away when it has moved the task's branch, or has refused to.
offer() {
  printf '%s\n^%s\n' "$1" "$tip" | own pack-objects --quiet --revs --local --stdout >"$OWN/pack.$$"
  mv "$OWN/pack.$$" "$OWN/offer.pack"
  put offer "$tip $1"
  waited=0
  while [ -e "$OWN/offer" ]; do
    if [ $((waited += 1)) -gt 1200 ]; then
      echo 'muster: This commit is kept, but has not reached the task’s branch yet.' >&2
      return 1
    fi
    sleep 0.05
  done
  look
  if [ "$tip" = "$1" ]; then
    put seen "$seen"
    return
  fi
  echo 'muster: The task’s branch did not take this commit. Your files are as they were.' >&2
  follow
  code=1
}

# The agents keep some settings in the worktree read-only. Git would stop at one with half of the files replaced.
refuse_if_guarded() {
  case " $* " in *' -- '*) return ;; esac
  case $verb in merge) from=HEAD... ;; *) from=HEAD.. ;; esac
  for word do
    case $word in -* | "$verb") continue ;; esac
    other=$(own rev-parse --quiet --verify "$word^{commit}" 2>/dev/null) || continue
    own diff --name-only --no-renames --no-relative "$from$other" -- ':(top,glob)**/.*' ':(top,glob)**/.*/**' |
      while read -r name; do
        path=$ROOT/$name
        while [ ! -e "$path" ]; do path=${path%/*}; done
        [ -c "$path" ] || [ ! -w "$path" ] || continue
        echo "muster: '$ROOT/$name': Read-only file system" >&2
        echo "muster: $word changes that file, so nothing was done. Say in your reply that the user has to do this." >&2
        exit 1
      done || exit 1
  done
}

as_git() {
  folder=. verb= previous=
  for word do
    case $previous in
      -C) case $word in /*) folder=$word ;; *) folder=$folder/$word ;; esac; word= ;;
      -c) word= ;;
    esac
    previous=$word
    case $word in --git-dir* | --bare) verb=init; break ;; '' | -*) ;; *) verb=$word; break ;; esac
  done
  case $verb in init | clone | '') exec "$GIT" "$@" ;; esac
  found=$("$GIT" -C "$folder" rev-parse --absolute-git-dir 2>/dev/null </dev/null)
  [ -z "$GIT_DIR" ] && [ "$found" = "$RECORD" ] || exec "$GIT" "$@"
  # The user's own merge is theirs to finish.
  for name in MERGE_HEAD rebase-merge rebase-apply; do [ ! -e "$RECORD/$name" ] || exec "$GIT" "$@"; done

  look
  borrow_refs
  [ -e "$OWN/offer" ] || [ "$seen" = "$(cat "$OWN/seen" 2>/dev/null)" ] || follow
  case $verb in
    status | diff | log | show | blame | grep | ls-* | rev-* | cat-file)
      exec "$GIT" --git-dir="$OWN" --work-tree="$ROOT" "$@" ;;
    rebase | merge | checkout | switch) refuse_if_guarded "$@" ;;
  esac
  case $verb in
    # While this mark is there, Muster does not take the files for the task's own work.
    rebase | merge | pull | checkout | switch | reset | bisect) : >"$OWN/unsettled-${seen##* }" ;;
  esac
  "$GIT" --git-dir="$OWN" --work-tree="$ROOT" "$@"
  code=$?
  put_back_other_refs
  now=$(own rev-parse --quiet --verify HEAD)
  on=$(own symbolic-ref --quiet HEAD)
  if is_at_rest; then
    # The task's branch goes along with one that the agent has made, for as long as the agent stays on that.
    if [ -f "$OWN/$on" ]; then echo "$on"; else echo none; fi >"$OWN/followed"
    [ "$now" = "$tip" ] || offer "$now" || exit $code
    rm -f "$OWN"/unsettled-*
  else
    : >"$OWN/unsettled-${seen##* }"
  fi
  exit $code
}

# For a hook that Muster's own git runs. $OWN holds a copy of the index, and the tree that the hook leaves is handed back.
as_hook() {
  unset GIT_DIR GIT_WORK_TREE GIT_INDEX_FILE GIT_COMMON_DIR GIT_OBJECT_DIRECTORY GIT_ALTERNATE_OBJECT_DIRECTORIES
  look
  borrow_refs
  has_index=1
  follow
  [ ! -e "$RECORD/MERGE_HEAD" ] || cp "$RECORD/MERGE_HEAD" "$OWN"
  before=$(own write-tree 2>/dev/null)
  GIT_DIR=$OWN GIT_WORK_TREE=$ROOT GIT_INDEX_FILE=$OWN/index sh -c 'exec "$@"' hook "$@" || exit
  after=$(own write-tree 2>/dev/null)
  [ "$after" != "$before" ] || exit 0
  printf '%s\n' "$after" | own pack-objects --quiet --revs --local --stdout >"$OWN/offer.pack" && echo "$after" >"$OWN/offer"
}
