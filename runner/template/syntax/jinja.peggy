// Jinja's syntax, giving the tree of ast.ts. No rule parses an expression twice, so nesting costs linear time.

{{
const CONSTANTS = new Map([['true', true], ['True', true], ['false', false], ['False', false], ['none', null], ['None', null]]);
const ESCAPES = { '\n': '', '\\': '\\', "'": "'", '"': '"', a: '\x07', b: '\b', f: '\f', n: '\n', r: '\r', t: '\t', v: '\v' };

const unescape = (text) =>
  text.replace(/\\(?:(x[\da-fA-F]{2}|u[\da-fA-F]{4}|U000[\da-fA-F]{5})|([0-7]{1,3})|(.))/gs, (whole, hex, octal, char) =>
    char ? (ESCAPES[char] ?? whole) : String.fromCodePoint(hex ? parseInt(hex.slice(1), 16) : parseInt(octal, 8)));
const literal = (value) => ({ type: 'literal', value });
const embedded = (node) => (node.type === 'literal' && /\{\{.*\}\}/s.test(node.value) ? { type: 'template', text: node.value } : node);
const positional = (...items) => ({ positional: items, named: [], spread: null, spreadNamed: null });
const chain = (head, steps) => steps.reduce((subject, step) => step(subject), head);
const logic = (type, head, tail) => tail.reduce((left, right) => ({ type, left, right }), head);
const arithmetic = (head, tail) =>
  tail.reduce((left, [operator, right]) => ({ type: 'arithmetic', operator, left, right }), head);
}}

{
let literalBackslashes = options.literalBackslashes;

function at(statement) {
  const { line, column } = location().start;
  return { ...statement, line: line + (options.skippedLines ?? 0), column };
}

function closed(tag, end, statement) {
  if (!end) error(`{% ${tag} %} is never closed with {% end${tag} %}`);
  if (end.name !== `end${tag}`) error(`found {% ${end.name} %} where {% end${tag} %} should be`, end.location);
  return at(statement);
}

// As in Jinja, a macro takes extra arguments only if it mentions them.
function macro(name, parameters, body) {
  return { name, parameters, body, takesVarargs: text().includes('varargs'), takesKwargs: text().includes('kwargs') };
}

// Applies the whitespace control of the tag that follows the text just matched.
function beforeTag(content) {
  const { start, end } = range();
  const next = input.slice(end, end + 3);
  if (next[2] === '-') return content.trimEnd();
  if (!options.lstripBlocks || !/^.[%#](?!\+)/.test(next)) return content;
  const kept = content.replace(/[ \t]+$/, '');
  return start + kept.length === 0 || input[start + kept.length - 1] === '\n' ? kept : content;
}
}

Template = body:Body end:End? {
  if (end) error(`{% ${end.name} %} has no block to belong to`, end.location);
  return body;
}

BareExpression = _ @Tuple

// Statements

Body = items:(Text / Output / Comment / Statement)* { return items.filter(Boolean); }

Text = ([^{]+ / "{" ![{%#])+ { const content = beforeTag(text()); return content && at({ type: 'text', text: content }); }

Output = OutputOpen value:Tuple ("-}}" _ / "}}") { return at({ type: 'output', value }); }
OutputOpen = "{{" [-+]? _ { literalBackslashes = options.literalBackslashes; }

Comment = "{#" [-+]? (!([-+]? "#}") .)* end:("-#}" _ / "+#}" / "#}" Trim)? {
  if (!end) error('the comment {# is never closed with #}');
}

Open = "{%" [-+]? _ { literalBackslashes = false; }
Close = "-%}" _ / "+%}" / "%}" Trim
BlockClose = (":" _)? Close
Trim = (&{ return options.trimBlocks; } "\n")?

End = Open name:(@"endblock" __ Name? Close / @$("end" Letter*) _ Close / @("else" / "elif") __) { return { name, location: location() }; }
Ending = End / !. { return null; }

Statement = If / For / Set / With / FilterBlock / Macro / CallBlock / Block / Raw / Print / Unsupported / Unknown

If = Open "if" __ branch:Branch end:Ending { return closed('if', end, branch); }
Branch = test:Tuple BlockClose body:Body otherwise:(Elif / Else / NoElse) { return { type: 'if', test, body, otherwise }; }
Elif = Open "elif" __ branch:Branch { return [at(branch)]; }
Else = Open "else" __ BlockClose @Body
NoElse = !(Open "el") { return []; }

For = Open "for" __ target:Targets "in" __ items:LoopItems test:("if" __ @Expression)? recursive:("recursive" __)? BlockClose
    body:Body otherwise:Else? end:Ending {
  if (recursive) return closed('for', end, { type: 'unsupported', tag: 'for ... recursive' });
  return closed('for', end, { type: 'for', target, items, test, body, otherwise: otherwise ?? [] });
}
LoopItems = items:Or|1.., Comma| comma:Comma? { return items.length > 1 || comma ? { type: 'tuple', items } : items[0]; }

Set
  = Open "set" __ target:SetTarget "=" _ value:Tuple Close { return at({ type: 'set', target, value }); }
  / Open "set" __ target:SetTarget filters:("|" _ @Filter)* BlockClose body:Body end:Ending {
    return closed('set', end, { type: 'capture', target, filters, body });
  }
SetTarget = namespace:Name "." _ attribute:Name { return { namespace, attribute }; } / Targets
Targets = items:Target|1.., Comma| comma:Comma? { return items.length > 1 || comma ? items : items[0]; }
Target = !("in" __) @Name / "(" _ @Targets ")" _

With = Open "with" __ bindings:(@Target "=" _ @Expression)|.., Comma| BlockClose body:Body end:Ending {
  return closed('with', end, { type: 'with', bindings, body });
}

FilterBlock = Open "filter" __ filters:Filter|1.., "|" _| BlockClose body:Body end:Ending {
  return closed('filter', end, { type: 'capture', target: null, filters, body });
}

Macro = Open "macro" __ name:Name parameters:Parameters BlockClose body:Body end:Ending {
  return closed('macro', end, { type: 'macro', macro: macro(name, parameters, body) });
}
Parameters = "(" _ @(@Name @("=" _ @Expression)?)|.., Comma| Comma? ")" _

CallBlock = Open "call" __ parameters:Parameters? call:Expression BlockClose body:Body end:Ending {
  if (call.type !== 'call') error('{% call %} needs a macro and its arguments');
  return closed('call', end, { type: 'callBlock', call, caller: macro('caller', parameters ?? [], body) });
}

// With nothing to extend it, a block is only a scope.
Block = Open "block" __ Name ("scoped" __)? ("required" __)? BlockClose body:Body end:Ending {
  return closed('block', end, { type: 'with', bindings: [], body });
}

Raw = Open "raw" __ ("-%}" _ / "%}") content:RawText end:Ending { return closed('raw', end, { type: 'text', text: content }); }
RawText = (!(Open "endraw" _ Close) .)* { return beforeTag(text()); }

Print = Open "print" __ value:Expression Close { return at({ type: 'output', value }); }

Unsupported
  = Open tag:$("include" / "import" / "extends" / "from") __ Expression (Name / Comma)* Close { return at({ type: 'unsupported', tag }); }
  / Open tag:"autoescape" __ Expression BlockClose Body end:Ending { return closed(tag, end, { type: 'unsupported', tag }); }

Unknown = Open !(KnownTag __ / "end") name:Name { error(`there is no tag named '${name}'`); }
KnownTag = "if" / "elif" / "else" / "for" / "set" / "with" / "filter" / "macro" / "call" / "block" / "raw" / "print"
  / "include" / "import" / "extends" / "from" / "autoescape"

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

Sum = head:Concat tail:(@[-+] !("%}" / "}}") _ @Concat)* { return arithmetic(head, tail); }
Concat = head:Product tail:(@"~" _ @Product)* { return arithmetic(head, tail); }
Product = head:Power tail:(!"%}" @("//" / [*/%]) _ @Power)* { return arithmetic(head, tail); }
Power = head:Filtered tail:(@"**" _ @Filtered)* { return arithmetic(head, tail); }

Filtered = head:Signed steps:(FilterStep / TestStep)* { return chain(head, steps); }
Signed = sign:[-+] _ operand:Signed { return { type: sign === '-' ? 'negative' : 'positive', operand }; } / Postfix
Postfix = head:Primary steps:(AttributeStep / ItemStep / CallStep)* { return chain(head, steps); }

FilterStep = "|" _ application:Filter { return (subject) => ({ type: 'apply', subject, application }); }
Filter = name:DottedName args:Arguments? { return { kind: 'filter', name, args: args ?? positional() }; }

TestStep = "is" __ negated:("not" __)? name:DottedName args:TestArguments? {
  return (subject) => {
    const test = { type: 'apply', subject, application: { kind: 'test', name, args: args ?? positional() } };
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
  = name:Name { return CONSTANTS.has(name) ? literal(CONSTANTS.get(name)) : { type: 'name', name }; }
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
