# Writes OUTPUT, a C file that holds the kernel sources FILES of the folder ROOT; see backend/cuda/sources.h.
set(names "")
set(texts "")
set(count 0)
foreach(name IN LISTS FILES)
  file(READ ${ROOT}/${name} hex HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" escaped "${hex}")
  string(APPEND names "\"${name}\",\n")
  string(APPEND texts "\"${escaped}\",\n")
  math(EXPR count "${count} + 1")
endforeach()
string(SHA256 digest "${names}${texts}")
file(WRITE ${OUTPUT} "#include \"backend/cuda/sources.h\"
const int kernel_source_count = ${count};
const char kernel_source_digest[] = \"${digest}\";
const char *const kernel_source_names[] = {${names}};
const char *const kernel_source_texts[] = {${texts}};
")
