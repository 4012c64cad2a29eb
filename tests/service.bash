# The web service of tests/dotnet/scenes, for the live tests and the benchmarks.
# shellcheck disable=SC2034  # its users read these variables

# shellcheck source=tests/await.bash
source "$ROOT/tests/await.bash"

# use_dotnet VERSION sets $dotnet. The one on PATH has .NET 10; DOTNET6 and DOTNET8 name the others.
use_dotnet() {
	local name=DOTNET$1
	need dotnet
	dotnet=${!name:-dotnet}
	"$dotnet" --list-runtimes | grep -q "AspNetCore.App $1\." ||
		lacking "$name does not name a dotnet with ASP.NET Core $1"
}

# start_service [DOTNET] sets $service, its pid, and $url.
start_service() {
	local scenes
	scenes=$("$ROOT/tests/dotnet/build" scenes)
	rm -f service.log
	"${1:-dotnet}" "$scenes" serve 0 >service.log 2>&1 3>&- &
	service=$!
	await grep -qs '^listening on' service.log
	url=$(sed -n 's/^listening on //p' service.log)
}

stop_service() {
	[[ -n ${service:-} ]] || return 0
	kill -KILL "$service" 2>/dev/null || true
	wait "$service" 2>/dev/null || true
	rm -f "${TMPDIR:-/tmp}"/{dotnet-diagnostic,clr-debug-pipe}-"$service"-*
	service=''
}

# get PATH... asks the service for each in turn. A path may hold curl's ranges, as in fast?[1-9].
get() {
	curl --silent --noproxy '*' "${@/#/$url/}" >/dev/null
}

# The runtime has a thread of this name for its socket, and one for each trace that is running.
traces_running() {
	[[ $(cat "/proc/$service"/task/*/comm 2>/dev/null | grep -c '^.NET EventPipe') == $(($1 + 1)) ]]
}
