# Java decodes arguments, the environment and file names by the locale, so make sure that it is a UTF-8 one.

bobbin_locale_is_utf8() {
  local one_letter=$'\xc3\xa9'
  [[ ${#one_letter} == 1 ]]
}

if ! bobbin_locale_is_utf8; then
  for bobbin_locale in C.UTF-8 en_US.UTF-8; do
    export LC_ALL=$bobbin_locale
    bobbin_locale_is_utf8 && break
  done 2>/dev/null
fi
