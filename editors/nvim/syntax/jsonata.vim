if exists("b:current_syntax")
  finish
endif
let b:current_syntax = "jsonata"

syntax keyword jsonataKeyword and or in function
syntax keyword jsonataConstant true false null
syntax match jsonataNumber /\<\d\+\%(\.\d\+\)\?\%([eE][+-]\?\d\+\)\?\>/
syntax match jsonataVariable /\$\$\?\w*/
syntax match jsonataFunction /\$\w\+\ze\s*(/
syntax match jsonataName /`[^`]*`/
syntax match jsonataRegex "\%([(,=] \?\)\@2<=/\%(\\.\|[^/\\]\)\+/[im]*"
syntax region jsonataString start=/\z(["']\)/ skip=/\\./ end=/\z1/
syntax region jsonataComment start="/\*" end="\*/"

highlight default link jsonataKeyword Keyword
highlight default link jsonataConstant Constant
highlight default link jsonataNumber Number
highlight default link jsonataVariable Identifier
highlight default link jsonataFunction Function
highlight default link jsonataRegex String
highlight default link jsonataString String
highlight default link jsonataComment Comment
