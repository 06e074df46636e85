vars: { n: 7, nums: [3, 1, 2] }
files:
  # Read by the cases
  templates/inc.j2: "[{{ n }}{{ local | default('') }}]\n"
  templates/sub/outer.j2: "{% include 'inner.j2' %}|{% include 'inc.j2' %}"
  templates/sub/inner.j2: "inner"
  templates/sets.j2: "{% set leaked = 1 %}"
  templates/lib.j2: "{% set version = 3 %}{% set _private = 1 %}\n{% macro pair(k, v='-') %}{{ k }}={{ v }}{% endmacro %}\n{% macro seen() %}{{ n | default('unseen') }}{% endmacro %}\n{% macro both() %}{{ pair(version) }}{{ range(2) | list }}{{ lookup('vars', 'n') }}{% endmacro %}\ntext\n"
  templates/base.j2: "head\n{% block a %}A{{ title | default('') }}{% endblock %}\n\n{% block b %}\nB {% block inner %}I{% endblock %}\n\n{% endblock %}\nfoot\n"
  templates/middle.j2: "{% extends 'base.j2' %}{% block a %}M{{ super() }}{% endblock %}"
  templates/strict.j2: "{% block a required %}{% endblock %}"
  templates/looping.j2: "{% for x in nums %}{% block row scoped %}{{ x }}{% endblock %}{% endfor %}"
  templates/headed.j2: "#jinja2: lstrip_blocks: True\n  {% if n %}\na\n  {% endif %}\n"
  templates/indented.j2: "  {% if n %}\na\n  {% endif %}\n"
  # The cases
  templates/empty.j2: ""
  templates/one-newline.j2: "\n"
  templates/final-newlines.j2: "{{ n }}\n\n\n"
  templates/no-final-newline.j2: "{{ n }}"
  templates/ends-in-tag.j2: "{% if n %}\na\n{% endif %}\n"
  templates/nothing-but-none.j2: "{{ none }}"
  templates/nothing-but-tags.j2: "{% if not n %}a{% endif %}\n"
  templates/escapes.j2: "{{ 'a\\tb\\\\c\\.' }}\n"
  templates/crlf.j2: "a\r\n{% if n %}\r\nb\r\n{% endif %}\r\n"
  templates/comment-lines.j2: "a\n{# note #}\nb\n  {# note #}\nc\n"
  templates/raw-lines.j2: "{% raw %}\n{{ a }}\n{% endraw %}\nb\n"
  templates/undefined.j2: "a\n{{ missing }}\n"
  templates/values.j2: "{{ nums }} {{ {'a': none} }} {{ true }} {{ none }} {{ 1.0 }}\n"
  templates/include.j2: "a {% include 'inc.j2' %} b\n"
  templates/include-lines.j2: "a\n{% include 'inc.j2' %}\nb\n"
  templates/include-locals.j2: "{% for local in nums %}{% include 'inc.j2' %}{% endfor %}"
  templates/include-set.j2: "{% set local = 'x' %}{% include 'inc' ~ '.j2' %}"
  templates/include-keeps-its-sets.j2: "{% include 'sets.j2' %}{{ leaked | default('no') }}"
  templates/include-missing.j2: "{% include 'nope.j2' %}"
  templates/include-ignore-missing.j2: "a{% include 'nope.j2' ignore missing %}b"
  templates/include-list.j2: "{% include ['nope.j2', 'inc.j2'] %}"
  templates/include-without-context.j2: "{% include 'inc.j2' without context %}"
  templates/include-with-context.j2: "{% include 'inc.j2' ignore missing with context %}"
  templates/include-subfolder.j2: "{% include 'sub/inner.j2' %} {% include './sub/inner.j2' %} {% include 'templates/sub/inner.j2' %}"
  templates/include-parent.j2: "{% include '../templates/inc.j2' %}"
  templates/include-indented.j2: "a:\n{% filter indent(2, true) %}{% include 'base.j2' %}{% endfilter %}\n"
  templates/include-itself.j2: "{% include 'include-itself.j2' %}"
  templates/include-header.j2: "{% include 'headed.j2' %}"
  templates/include-under-header.j2: "#jinja2: lstrip_blocks: True\n{% include 'indented.j2' %}"
  templates/include-undefined.j2: "{% include missing %}"
  templates/include-macro.j2: "{% macro m() %}M{% endmacro %}{% set local = m() %}{% include 'inc.j2' %}"
  templates/import.j2: "{% import 'lib.j2' as lib %}{{ lib.pair('a', 1) }} {{ lib.version }} {{ lib.seen() }}"
  templates/import-with-context.j2: "{% import 'lib.j2' as lib with context %}{{ lib.seen() }}"
  templates/import-globals.j2: "{% import 'lib.j2' as lib %}{{ lib.both() }}"
  templates/import-private.j2: "{% import 'lib.j2' as lib %}{{ lib._private | default('hidden') }}"
  templates/import-missing.j2: "{% import 'nope.j2' as lib %}"
  templates/from.j2: "{% from 'lib.j2' import pair, version as v %}{{ pair(v) }}"
  templates/from-with-context.j2: "{% set n = 1 %}{% from 'lib.j2' import seen with context %}{{ seen() }}"
  templates/from-unknown.j2: "{% from 'lib.j2' import nope %}{{ nope | default('d') }}"
  templates/from-private.j2: "{% from 'lib.j2' import _private %}"
  templates/extends.j2: "{% extends 'base.j2' %}\n{% block a %}child{% endblock %}\n"
  templates/extends-super.j2: "{% extends 'base.j2' %}{% block b %}<{{ super() }}>{% endblock %}"
  templates/extends-inner.j2: "{% extends 'base.j2' %}{% block inner %}{{ n }}{% endblock %}"
  templates/extends-twice-over.j2: "{% extends 'middle.j2' %}{% block a %}C{{ super() }}{{ super.super() }}{% endblock %}"
  templates/extends-text-around.j2: "before\n{% extends 'base.j2' %}after {{ missing }}\n"
  templates/extends-set.j2: "{% extends 'base.j2' %}{% set title = '!' %}"
  templates/extends-macro.j2: "{% extends 'base.j2' %}{% from 'lib.j2' import pair %}{% macro m() %}M{% endmacro %}{% block a %}{{ m() }}{{ pair(1) }}{% endblock %}"
  templates/extends-if.j2: "{% if n > 9 %}{% extends 'base.j2' %}{% endif %}{% block a %}alone{% endblock %}"
  templates/extends-block-in-if.j2: "{% extends 'base.j2' %}{% if false %}{% block a %}still{% endblock %}{% endif %}"
  templates/extends-self.j2: "{% extends 'base.j2' %}{% block inner %}{{ self.a() }}{% endblock %}"
  templates/extends-two.j2: "{% extends 'base.j2' %}{% extends 'middle.j2' %}"
  templates/extends-itself.j2: "{% extends 'extends-itself.j2' %}"
  templates/extends-missing.j2: "{% extends 'nope.j2' %}"
  templates/extends-required.j2: "{% extends 'strict.j2' %}{% block a %}given{% endblock %}"
  templates/extends-required-unmet.j2: "{% extends 'strict.j2' %}"
  templates/extends-scoped.j2: "{% extends 'looping.j2' %}{% block row %}<{{ x }}{{ super() }}>{% endblock %}"
  templates/super-alone.j2: "{% block a %}{{ super() }}{% endblock %}"
  templates/extends-from-top.j2: "{% extends 'templates/base.j2' %}{% block a %}{% set t = 1 %}{{ t }}{% endblock %}"
  templates/header-lstrip.j2: "#jinja2: lstrip_blocks: True\n  {% if n %}\n  a {% if n %}b{% endif %}\n\t{# c #}\n  {{ n }}\n  {%+ endif %}\n"
  templates/header-no-trim.j2: "#jinja2:trim_blocks: False\n{% if n %}\na\n{% endif %}\n"
  templates/header-quoted.j2: "#jinja2: trim_blocks: \"true\", lstrip_blocks: \"true\"\n  {% if n %}\na\n  {% endif %}\n"
  templates/header-lower-case.j2: "#jinja2: trim_blocks: false\n{% if n %}\na{% endif %}"
  templates/header-variables.j2: "#jinja2:variable_start_string:'[%', variable_end_string:'%]'\n[% n %] [%- n % 4 -%] {{ n }}\n"
  templates/header-blocks.j2: "#jinja2:block_start_string:'<%',block_end_string:'%>',variable_start_string:'<%=',variable_end_string:'%>'\n<% for x in nums %>\n<%= x %>\n<% endfor %>\n<% raw %><%= a %><% endraw %>{% a %}\n"
  templates/header-comments.j2: "#jinja2:comment_start_string:'/*',comment_end_string:'*/'\n${#a} /* gone */b\n"
  templates/header-newlines.j2: "#jinja2:newline_sequence:'\\r\\n'\na\n{{ 'b\\nc' }}\n"
  templates/header-keep-newline.j2: "#jinja2:keep_trailing_newline:True\n{% include 'inc.j2' %}b\n"
  templates/header-unknown.j2: "#jinja2:nope:True\na"
  templates/header-malformed.j2: "#jinja2:trim_blocks\na"
  templates/header-same-delimiters.j2: "#jinja2:variable_start_string:'{%'\na"
  templates/header-second-line.j2: "a\n#jinja2:trim_blocks:False\n"
  templates/header-line-statements.j2: "#jinja2:line_statement_prefix:'%%'\n%% if n\na\n%% endif\n"
  templates/own-variables.j2: "{{ template_path | basename }} {{ template_fullpath | basename }} {{ template_host is string }} {{ template_uid is defined }} {{ template_mtime.year > 2000 }} {{ template_run_date.year > 2000 }} {{ template_destpath is defined }}\n"
  templates/managed.j2: "{{ ansible_managed | comment }}\n"
expressions: |
  lookup('template', 'empty.j2')
  lookup('template', 'one-newline.j2')
  lookup('template', 'final-newlines.j2')
  lookup('template', 'no-final-newline.j2')
  lookup('template', 'ends-in-tag.j2')
  lookup('template', 'nothing-but-none.j2')
  lookup('template', 'nothing-but-tags.j2')
  lookup('template', 'escapes.j2')
  lookup('template', 'crlf.j2')
  lookup('template', 'comment-lines.j2')
  lookup('template', 'raw-lines.j2')
  lookup('template', 'undefined.j2')
  lookup('template', 'values.j2')
  lookup('template', 'include.j2')
  lookup('template', 'include-lines.j2')
  lookup('template', 'include-locals.j2')
  lookup('template', 'include-set.j2')
  lookup('template', 'include-keeps-its-sets.j2')
  lookup('template', 'include-missing.j2')
  lookup('template', 'include-ignore-missing.j2')
  lookup('template', 'include-list.j2')
  lookup('template', 'include-without-context.j2')
  lookup('template', 'include-with-context.j2')
  lookup('template', 'include-subfolder.j2')
  lookup('template', 'include-parent.j2')
  lookup('template', 'include-indented.j2')
  lookup('template', 'include-itself.j2')
  lookup('template', 'include-header.j2')
  lookup('template', 'include-under-header.j2')
  lookup('template', 'include-undefined.j2')
  lookup('template', 'include-macro.j2')
  lookup('template', 'import.j2')
  lookup('template', 'import-with-context.j2')
  lookup('template', 'import-globals.j2')
  lookup('template', 'import-private.j2')
  lookup('template', 'import-missing.j2')
  lookup('template', 'from.j2')
  lookup('template', 'from-with-context.j2')
  lookup('template', 'from-unknown.j2')
  lookup('template', 'from-private.j2')
  lookup('template', 'extends.j2')
  lookup('template', 'extends-super.j2')
  lookup('template', 'extends-inner.j2')
  lookup('template', 'extends-twice-over.j2')
  lookup('template', 'extends-text-around.j2')
  lookup('template', 'extends-set.j2')
  lookup('template', 'extends-macro.j2')
  lookup('template', 'extends-if.j2')
  lookup('template', 'extends-block-in-if.j2')
  lookup('template', 'extends-self.j2')
  lookup('template', 'extends-two.j2')
  lookup('template', 'extends-itself.j2')
  lookup('template', 'extends-missing.j2')
  lookup('template', 'extends-required.j2')
  lookup('template', 'extends-required-unmet.j2')
  lookup('template', 'extends-scoped.j2')
  lookup('template', 'super-alone.j2')
  lookup('template', 'extends-from-top.j2')
  lookup('template', 'header-lstrip.j2')
  lookup('template', 'header-no-trim.j2')
  lookup('template', 'header-quoted.j2')
  lookup('template', 'header-lower-case.j2')
  lookup('template', 'header-variables.j2')
  lookup('template', 'header-blocks.j2')
  lookup('template', 'header-comments.j2')
  lookup('template', 'header-newlines.j2')
  lookup('template', 'header-keep-newline.j2')
  lookup('template', 'header-unknown.j2')
  lookup('template', 'header-malformed.j2')
  lookup('template', 'header-same-delimiters.j2')
  lookup('template', 'header-second-line.j2')
  lookup('template', 'header-line-statements.j2')
  lookup('template', 'own-variables.j2')
  lookup('template', 'managed.j2')
  lookup('template', 'sub/outer.j2')
differences:
  - case: "lookup('template', 'header-quoted.j2')"
    baton: '"a\n"'
    reason: &header "A `#jinja2:` header takes true and false in any case and in quotes, as older roles write them."
  - case: "lookup('template', 'header-lower-case.j2')"
    baton: '"\na"'
    reason: *header
  - case: "lookup('template', 'header-line-statements.j2')"
    baton: "error"
    reason: "Line statements and line comments are not supported."
