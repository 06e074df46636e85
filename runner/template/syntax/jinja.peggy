// Jinja's syntax, giving the tree of ast.ts. No rule parses an expression twice, so nesting costs linear time.

{{
const CONSTANTS = new Map([['true', true], ['True', true], ['false', false], ['False', false], ['none', null], ['None', null]]);
const ESCAPES = { '\n': '', '\\': '\\', "'": "'", '"': '"', a: '\x07', b: '\b', f: '\f', n: '\n', r: '\r', t: '\t', v: '\v' };

const unescape = (text) =>
  text.replace(/\\(?:(x[\da-fA-F]{2}|u[\da-fA-F]{4}|U000[\da-fA-F]{5})|([0-7]{1,3})|(.))/gs, (whole, hex, octal, char) =>
    char ? (ESCAPES[char] ?? whole) : String.fromCodePoint(hex ? parseInt(hex.slice(1), 16) : parseInt(octal, 8)));
const literal = (value) => ({ type: 'literal', value });
// Only a string that the user wrote out is a template, also inside a list or mapping that is written out.
function embedded(node) {
  if (node.items) return { ...node, items: node.items.map(embedded) };
  if (node.entries) return { ...node, entries: node.entries.map(([key, item]) => [key, embedded(item)]) };
  return node.type === 'literal' && /\{\{.*\}\}|\{%.*%\}/s.test(node.value) ? { type: 'template', text: node.value } : node;
}
const positional = (...items) => ({ positional: items, named: [], spread: null, spreadNamed: null });
// No string carries a mark of being safe HTML, so that is known only of what comes straight from such a filter.
function applied(subject, application) {
  const isSafe = subject.type === 'apply' && /^(e|escape|forceescape|safe|tojson)$/.test(subject.application.name);
  if (isSafe && /^(e|escape)$/.test(application.name)) return subject;
  return { type: 'apply', subject, application: isSafe && application.name === 'escaped' ? { ...application, name: 'string' } : application };
}
const chain = (head, steps) => steps.reduce((subject, step) => step(subject), head);
const logic = (type, head, tail) => tail.reduce((left, right) => ({ type, left, right }), head);
const arithmetic = (head, tail) =>
  tail.reduce((left, [operator, right]) => ({ type: 'arithmetic', operator, left, right }), head);
}}

{
let literalBackslashes = options.literalBackslashes;
let skipped = 0;
const blocks = new Map();
/** Where each name was last read. */
const mentions = new Map();

// The delimiters are options, so they are looked for by code and then stepped over.
const starts = [options.block_start_string, options.variable_start_string, options.comment_start_string];
const ahead = (delimiter, at = offset()) => input.startsWith(delimiter, at) && (skipped = delimiter.length) > 0;
const opens = (start, at = offset()) =>
  !starts.some((other) => other.length > start.length && input.startsWith(other, at)) && ahead(start, at);
const nextStarts = starts.map(() => -1);

function textAhead() {
  for (const [index, start] of starts.entries()) {
    if (nextStarts[index] < offset()) nextStarts[index] = input.indexOf(start, offset()) >>> 0;
  }
  return (skipped = Math.min(...nextStarts, input.length) - offset()) > 0;
}

function at(statement) {
  const { line, column } = location().start;
  return Object.assign(statement, { line: line + (options.skippedLines ?? 0), column });
}

function closed(tag, end, statement) {
  if (!end) error(`{% ${tag} %} is never closed with {% end${tag} %}`);
  if (end.name !== `end${tag}`) error(`found {% ${end.name} %} where {% end${tag} %} should be`, end.location);
  return at(statement);
}

// As in Jinja, a macro takes extra arguments only if it reads them.
function macro(name, parameters, body) {
  const reads = (variable) => mentions.get(variable) > offset();
  return { name, parameters, body, takesVarargs: reads('varargs'), takesKwargs: reads('kwargs') };
}

// The text just matched, with the whitespace control of the tag that follows it.
function trimmedText() {
  const { start, end } = range();
  const content = text();
  const opener = starts.find((each) => opens(each, end));
  const control = opener && input[end + opener.length];
  if (control === '-') return content.trimEnd();
  if (!options.lstrip_blocks || !opener || opener === options.variable_start_string || control === '+') return content;
  const lineStart = content.lastIndexOf('\n') + 1;
  const startsLine = lineStart > 0 || start === 0 || input[start - 1] === '\n';
  return startsLine && content.slice(lineStart).trim() === '' ? content.slice(0, lineStart) : content;
}
const textNode = (content) => ({ type: 'text', text: content.replaceAll('\n', options.newline_sequence) });
}

Template = body:Body end:End? {
  if (end) error(`{% ${end.name} %} has no block to belong to`, end.location);
  return { body, blocks };
}

BareExpression = _ @Tuple

// Statements

Body = items:(Text / Output / Comment / Statement)* { return items.filter(Boolean); }

Skip = . .|{ return skipped - 1; }|
Text = &{ return textAhead(); } Skip { const content = trimmedText(); return content && at(textNode(content)); }

Output = OutputOpen value:Tuple ("-" OutputEnd _ / OutputEnd) { return at({ type: 'output', value }); }
OutputOpen = &{ return opens(options.variable_start_string); } Skip [-+]? _ { literalBackslashes = options.literalBackslashes; }
OutputEnd "}}" = &{ return ahead(options.variable_end_string); } Skip

Comment = &{ return opens(options.comment_start_string); } Skip [-+]? (!([-+]? CommentEnd) .)*
    end:("-" CommentEnd _ / "+" CommentEnd / CommentEnd Trim)? {
  if (!end) error(`the comment ${options.comment_start_string} is never closed with ${options.comment_end_string}`);
}
CommentEnd = &{ return ahead(options.comment_end_string); } Skip

Open = &{ return opens(options.block_start_string); } Skip [-+]? _ { literalBackslashes = false; }
TagEnd "%}" = &{ return ahead(options.block_end_string); } Skip
Close = "-" TagEnd _ / "+" TagEnd / TagEnd Trim
BlockClose = (":" _)? Close
Trim = (&{ return options.trim_blocks; } "\n")?

End
  = Open "endblock" __ label:Name? Close { return { name: 'endblock', label, location: location() }; }
  / Open name:(@$("end" Letter*) _ Close / @("else" / "elif") __) { return { name, location: location() }; }
Ending = End / !. { return null; }

Statement = &Open @(If / For / Set / With / FilterBlock / Macro / CallBlock / Block / Raw / Autoescape / Simple / Unknown)

If = Open "if" __ branch:Branch end:Ending { return closed('if', end, branch); }
Branch = test:Tuple BlockClose body:Body otherwise:(Elif / Else / NoElse) { return { type: 'if', test, body, otherwise }; }
Elif = Open "elif" __ branch:Branch { return [at(branch)]; }
Else = Open "else" __ BlockClose @Body
NoElse = !(Open "el") { return []; }

For = Open "for" __ target:Targets "in" __ items:LoopItems test:("if" __ @Expression)? recursive:("recursive" __)? BlockClose
    body:Body otherwise:Else? end:Ending {
  return closed('for', end, { type: 'for', target, items, test, recursive: Boolean(recursive), body, otherwise: otherwise ?? [] });
}
LoopItems = items:Or|1.., Comma| comma:Comma? { return items.length > 1 || comma ? { type: 'tuple', items } : items[0]; }

Set
  = Open "set" __ target:Targets "=" _ value:Tuple Close { return at({ type: 'set', target, value }); }
  / Open "set" __ target:Targets filters:("|" _ @Filter)* BlockClose body:Body end:Ending {
    return closed('set', end, { type: 'capture', target, filters, body });
  }
Targets = items:Target|1.., Comma| comma:Comma? { return items.length > 1 || comma ? items : items[0]; }
Target
  = !("in" __) name:Name attribute:("." _ @Name)? {
    if (CONSTANTS.has(name)) error(`nothing can be assigned to ${name}`);
    return attribute ? { namespace: name, attribute } : name;
  }
  / "(" _ @Targets ")" _

With = Open "with" __ bindings:(@Target "=" _ @Expression)|.., Comma| BlockClose body:Body end:Ending {
  return closed('with', end, { type: 'with', bindings, body });
}

// Ansible escapes nothing, whatever this says.
Autoescape = Open "autoescape" __ Expression BlockClose body:Body end:Ending {
  return closed('autoescape', end, { type: 'with', bindings: [], body });
}

FilterBlock = Open "filter" __ filters:Filter|1.., "|" _| BlockClose body:Body end:Ending {
  return closed('filter', end, { type: 'capture', target: null, filters, body });
}

Macro = Open "macro" __ name:Name parameters:Parameters BlockClose body:Body end:Ending {
  return closed('macro', end, { type: 'macro', macro: macro(name, parameters, body) });
}
Parameters = "(" _ items:(@Name @("=" _ @Expression)?)|.., Comma| Comma? ")" _ {
  if (items.some(([, fallback], index) => !fallback && items[index - 1]?.[1])) error('an argument without a default follows one with a default');
  return items;
}

CallBlock = Open "call" __ parameters:Parameters? call:Expression BlockClose body:Body end:Ending {
  if (call.type !== 'call') error('{% call %} needs a macro and its arguments');
  return closed('call', end, { type: 'callBlock', call, caller: macro('caller', parameters ?? [], body) });
}

Block = Open "block" __ name:Name scoped:("scoped" __)? required:("required" __)? BlockClose body:Body end:Ending {
  if (blocks.has(name)) error(`there are two blocks named '${name}'`);
  if (end?.label && end.label !== name) error(`the block '${name}' is closed as '${end.label}'`, end.location);
  blocks.set(name, closed('block', end, { type: 'block', name, scoped: Boolean(scoped), required: Boolean(required), body }));
  return blocks.get(name);
}

Raw = Open "raw" __ ("-" TagEnd _ / TagEnd) content:RawText end:Ending { return closed('raw', end, textNode(content)); }
RawText = (!(Open "endraw" _ Close) .)* { return trimmedText(); }

Simple = Open statement:Command Close { return at(statement); }
Command
  = "print" __ value:Expression { return { type: 'output', value }; }
  / "do" __ value:Tuple { return { type: 'do', value }; }
  / type:("break" / "continue") __ { return { type }; }
  / "extends" __ file:Expression { return { type: 'extends', file }; }
  / "include" __ file:Expression optional:("ignore" __ "missing" __)? shares:Sharing? {
    return { type: 'include', file, optional: Boolean(optional), sharesVariables: shares ?? true };
  }
  / "import" __ file:Expression "as" __ alias:Name shares:Sharing? {
    return { type: 'import', file, names: [[null, alias]], sharesVariables: shares ?? false };
  }
  / "from" __ file:Expression "import" __ names:Imported|1.., Comma| Comma? shares:Sharing? {
    return { type: 'import', file, names, sharesVariables: shares ?? false };
  }
Sharing = word:("without" / "with") __ "context" __ { return word === 'with'; }
Imported = !Sharing name:Name alias:("as" __ @Name)? {
  if (name.startsWith('_')) error('a name that starts with _ cannot be imported');
  return [name, alias ?? name];
}

Unknown = Open !(KnownTag __ / "end") name:Name { error(`there is no tag named '${name}'`); }
KnownTag = "if" / "elif" / "else" / "for" / "set" / "with" / "filter" / "macro" / "call" / "block" / "raw" / "print"
  / "include" / "import" / "extends" / "from" / "autoescape" / "do" / "break" / "continue"

// Expressions, from the loosest binding to the tightest. Every token takes the whitespace after it.

Tuple = items:Expression|1.., Comma| comma:Comma? { return items.length > 1 || comma ? { type: 'tuple', items } : items[0]; }

Expression = head:Or tail:("if" __ @Or @("else" __ @Expression)?)* {
  return tail.reduce((yes, [test, no]) => ({ type: 'conditional', test, yes, no }), head);
}

Or = head:And tail:("or" __ @And)* { return logic('or', head, tail); }
And = head:Not tail:("and" __ @Not)* { return logic('and', head, tail); }
Not = "not" __ operand:Not { return { type: 'not', operand }; } / !("not" __) @Compare

Compare = first:Sum rest:(@Comparison @Sum)* { return rest.length ? { type: 'compare', first, rest } : first; }
Comparison = @("==" / "!=" / "<=" / ">=" / "<" / ">") _ / @"in" __ / "not" __ "in" __ { return 'not in'; }

Sum = head:Concat tail:(@[-+] !(TagEnd / OutputEnd) _ @Concat)* { return arithmetic(head, tail); }
Concat = head:Product tail:(@"~" _ @Product)* { return arithmetic(head, tail); }
Product = head:Power tail:(&[*/%] !(TagEnd / OutputEnd) @("//" / [*/%]) _ @Power)* { return arithmetic(head, tail); }
Power = head:Filtered tail:(@"**" _ @Filtered)* { return arithmetic(head, tail); }

Filtered = head:Signed steps:(FilterStep / TestStep)* { return chain(head, steps); }
Signed = sign:[-+] _ operand:Signed { return { type: sign === '-' ? 'negative' : 'positive', operand }; } / Postfix
Postfix = head:Primary steps:(AttributeStep / ItemStep / CallStep)* { return chain(head, steps); }

FilterStep = "|" _ application:Filter { return (subject) => applied(subject, application); }
Filter = name:DottedName args:Arguments? { return { kind: 'filter', name, args: args ?? positional() }; }

TestStep = "is" __ negated:("not" __)? name:DottedName args:TestArguments? {
  return (subject) => {
    const test = applied(subject, { kind: 'test', name, args: args ?? positional() });
    return negated ? { type: 'not', operand: test } : test;
  };
}
TestArguments = Arguments / !("(" / ("else" / "or" / "and" / "if") __) only:Postfix { return positional(only); }

AttributeStep
  = "." _ name:Name { return (subject) => ({ type: 'attribute', subject, name }); }
  / "." _ index:$[0-9]+ _ { return (subject) => ({ type: 'item', subject, key: literal(BigInt(index)) }); }

ItemStep = "[" _ key:Tuple? rest:(":" _ @Expression?)|..2| &{ return key || rest.length; } "]" _ {
  return (subject) => (rest.length ? { type: 'slice', subject, bounds: [key, ...rest] } : { type: 'item', subject, key });
}

CallStep = args:Arguments {
  return (callee) => {
    if (callee.type !== 'name' || !/^(lookup|query|q)$/.test(callee.name)) return { type: 'call', callee, args };
    return { type: 'call', callee, args: { ...args, positional: args.positional.map(embedded) }, isLookup: true };
  };
}
Arguments = "(" _ items:(@ArgumentLabel? @Expression)|.., Comma| Comma? ")" _ {
  const args = positional();
  for (const [label, value] of items) {
    if (label === '**') args.spreadNamed = value;
    else if (label === '*') args.spread = value;
    else if (label) args.named.push([label, value]);
    else if (args.named.length) error('an argument without a name follows one with a name');
    else args.positional.push(value);
  }
  return args;
}
ArgumentLabel = @("**" / "*") _ / @Name "=" !"=" _

Primary
  = name:Name { mentions.set(name, offset()); return CONSTANTS.has(name) ? literal(CONSTANTS.get(name)) : { type: 'name', name }; }
  / parts:String+ { const node = literal(parts.join('')); return options.embeddedTemplates ? embedded(node) : node; }
  / Number
  / "(" _ inner:Tuple? ")" _ { return inner ?? { type: 'tuple', items: [] }; }
  / "[" _ items:Expression|.., Comma| Comma? "]" _ { return { type: 'list', items }; }
  / "{" _ entries:(@Expression ":" _ @Expression)|.., Comma| Comma? "}" _ { return { type: 'dict', entries }; }

String
  = content:("'" @$([^'\\]+ / "\\" .)* "'" / '"' @$([^"\\]+ / "\\" .)* '"') _ { return literalBackslashes ? content : unescape(content); }
  / ['"] { error('a quote is never closed'); }

Number
  = digits:$(Digits ("." Digits Exponent? / Exponent)) _ { return literal(Number(digits.replaceAll('_', ''))); }
  / digits:$("0x"i ("_"? [0-9a-f]i)+ / "0o"i ("_"? [0-7])+ / "0b"i ("_"? [01])+ / "0"+ / Digits) _ {
    return literal(BigInt(digits.replaceAll('_', '')));
  }
Digits = [0-9] ("_"? [0-9])*
Exponent = "e"i [-+]? Digits

DottedName = parts:Name|1.., "." _| { return parts.join('.'); }
Name "name" = @$(![0-9] Letter+) _
Letter = [a-zA-Z0-9_\u00c0-\u1fff\u3040-\ud7ff]
Comma = "," _
__ = !Letter _
_ "space" = [ \t\r\n\f\v\u00a0]*
