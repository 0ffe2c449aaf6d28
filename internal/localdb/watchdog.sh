# Runs a server, "$@", and stops it when the pipe on descriptor 4 closes. The kernel closes that pipe however the
# process at its other end dies, so this works after SIGKILL too, on Linux and macOS alike.

exec 5<&0 # A background command would otherwise read /dev/null.
"$@" <&5 4<&- 5<&- &
server=$!

(
  read -r _ <&4
  # SIGINT is a clean, prompt shutdown to both servers. It is repeated because a server that is just starting ignores it.
  seconds=0
  while [ "$seconds" -lt 120 ]; do
    kill -INT "$server" || exit
    sleep 1
    seconds=$((seconds + 1))
  done
  kill -KILL "$server"
) 3<&- 5<&- >/dev/null 2>&1 &
watcher=$!

wait "$server"
status=$?
kill -KILL "$watcher"
wait "$watcher" 2>/dev/null
exit "$status"
