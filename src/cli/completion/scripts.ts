// Each script only asks `waybill completion SHELL -- WORDS`, so it never goes stale. With no answer it offers files.

export const scripts = {
  bash: `_waybill() {
  local line
  COMPREPLY=()
  while IFS= read -r line; do
    COMPREPLY+=("$line")
  done < <(waybill completion bash -- "\${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null)
}
complete -o default -F _waybill waybill`,

  zsh: `#compdef waybill
_waybill() {
  local -a found
  found=(\${(f)"$(waybill completion zsh -- "\${(@)words[2,CURRENT]}" 2>/dev/null)"})
  if (( $#found )); then compadd -a found; else _files; fi
}
if [[ $funcstack[1] == _waybill ]]; then _waybill "$@"; else compdef _waybill waybill; fi`,

  fish: `function __waybill_complete
    set -l words (commandline -opc)
    set -e words[1]
    set -l current (commandline -ct)
    set -g __waybill_found (waybill completion fish -- $words "$current" 2>/dev/null)
    set -q __waybill_found[1]
end
complete -c waybill -f -n __waybill_complete -a '$__waybill_found'`,
};
