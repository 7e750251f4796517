package javascript

import (
	"cmp"
	"strings"

	"github.com/grafana/sobek/ast"
	"github.com/grafana/sobek/unistring"

	"bgltools/runtime/lang/reading"
	"bgltools/runtime/lang/script"
)

// DefaultExport is the name of a module's default export.
const DefaultExport = "default"

// wordFinder finds the words of an import or an export in turn, since the syntax tree lacks their places.
type wordFinder struct {
	*lowering
	at int
}

func (f *wordFinder) next(name unistring.String) reading.Word {
	text := name.String()
	for from := f.at; text != ""; {
		found := strings.Index(f.code[from:], text)
		if found < 0 {
			break
		}
		start, end := from+found, from+found+len(text)
		if start > 0 && !isWordByte(f.code[start-1]) && (end == len(f.code) || !isWordByte(f.code[end])) {
			f.at = end
			return reading.Word{Text: text, Span: f.span(start, len(text))}
		}
		from = start + 1
	}
	return reading.Word{Text: text, Span: f.span(f.at, 0)} // It is written with escapes.
}

// renamed finds "name" or "name as alias".
func (f *wordFinder) renamed(name, alias unistring.String) (first, last reading.Word) {
	if first = f.next(name); alias == "" {
		first.Shorthand = true
		return first, first
	}
	return first, f.next(alias)
}

func isWordByte(c byte) bool {
	return c == '_' || c == '$' || c >= 0x80 || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z'
}

func (l *lowering) addImport(finder *wordFinder, specifier unistring.String, names []reading.Word) {
	finder.at += max(strings.IndexAny(l.code[finder.at:], `"'`), 0)
	from := finder.next(specifier)
	l.Imports = append(l.Imports, Import{From: from, Names: names})
	if _, isCapability := script.Capability(from.Text); !isCapability && from.Text != script.AllCapabilities {
		l.importsCode = true
	}
}

func (l *lowering) importDeclaration(s *ast.ImportDeclaration) {
	finder := &wordFinder{l, offset(s.Idx)}
	clause := cmp.Or(s.ImportClause, &ast.ImportClause{})
	specifier := s.ModuleSpecifier
	if s.FromClause != nil {
		specifier = s.FromClause.ModuleSpecifier
	}
	declare := func(local reading.Word, export string) {
		local.Shorthand = false
		l.function.hoisted = append(l.function.hoisted, l.bindName(local, l.imported(specifier.String(), export), binder{in: l.scope}))
	}
	var names []reading.Word
	if clause.ImportedDefaultBinding != nil {
		local := finder.next(clause.ImportedDefaultBinding.Name)
		declare(local, DefaultExport)
		names = append(names, reading.Word{Text: DefaultExport, Span: local.Span})
	}
	if clause.NameSpaceImport != nil {
		declare(finder.next(clause.NameSpaceImport.ImportedBinding), "")
	}
	if clause.NamedImports != nil {
		for _, specifier := range clause.NamedImports.ImportsList {
			name, local := finder.renamed(specifier.IdentifierName, specifier.Alias)
			declare(local, name.Text)
			names = append(names, name)
		}
	}
	l.addImport(finder, specifier, names)
	if clause.NameSpaceImport != nil {
		l.Imports[len(l.Imports)-1].namespace = clause.NameSpaceImport.ImportedBinding.String()
	}
}

// imported returns the value of an export of another module. Only a capability's is known.
func (l *lowering) imported(specifier, export string) *expr {
	name, isCapability := script.Capability(specifier)
	switch {
	case specifier == script.AllCapabilities && export != "":
		name = export
	case !isCapability || export != DefaultExport:
		return constant(isUnknown)
	}
	return l.add(expr{op: opVariable, word: reading.Word{Text: capabilityMark + name}})
}

func (l *lowering) exportDeclaration(s *ast.ExportDeclaration) {
	finder := &wordFinder{l, offset(s.Idx)}
	declaredBefore := len(l.variables)
	switch {
	case s.IsDefault:
		l.export(finder.next(DefaultExport), l.defaultValue(s))
		return
	case s.FromClause != nil:
		l.exportFrom(finder, s)
		return
	case s.NamedExports != nil:
		for _, specifier := range s.NamedExports.ExportsList {
			local, name := finder.renamed(specifier.IdentifierName, specifier.Alias)
			local.Shorthand = false
			l.export(name, l.named(expr{op: opVariable, word: local}))
		}
		return
	case s.Variable != nil:
		l.statement(s.Variable)
	case s.LexicalDeclaration != nil:
		l.statement(s.LexicalDeclaration)
	case s.ClassDeclaration != nil:
		l.statement(s.ClassDeclaration)
	case s.HoistableDeclaration != nil:
		l.statement(s.HoistableDeclaration.FunctionDeclaration)
	}
	for _, v := range l.variables[declaredBefore:] {
		if v.scope == l.scope {
			v.used = true
			l.export(v.word, l.add(expr{op: opVariable, variable: v}))
		}
	}
}

func (l *lowering) defaultValue(s *ast.ExportDeclaration) *expr {
	var name *ast.Identifier
	var value *expr
	switch {
	case s.ClassDeclaration != nil:
		name, value = s.ClassDeclaration.Class.Name, l.class(s.ClassDeclaration.Class)
	case s.HoistableDeclaration != nil:
		literal := s.HoistableDeclaration.FunctionDeclaration.Function
		name, value = literal.Name, l.functionLiteral(literal)
	default:
		return l.expression(s.AssignExpression)
	}
	if name == nil || name.Name == DefaultExport {
		return value
	}
	return l.bind(name, value, binder{in: l.scope})
}

// export keeps the default export as the function to call. Any other may be called with anything.
func (l *lowering) export(name reading.Word, value *expr) {
	l.Exports = append(l.Exports, name)
	if name.Text != DefaultExport {
		l.emit(l.opaque(value))
		return
	}
	store, _ := l.hold(value)
	l.leading = store.variable
	l.emit(store)
}

func (l *lowering) exportFrom(finder *wordFinder, s *ast.ExportDeclaration) {
	var names []reading.Word
	switch clause := s.ExportFromClause; {
	case s.NamedExports != nil:
		for _, specifier := range s.NamedExports.ExportsList {
			theirs, ours := finder.renamed(specifier.IdentifierName, specifier.Alias)
			names = append(names, theirs)
			l.export(ours, constant(isUnknown))
		}
	case clause.Alias != "":
		l.export(finder.next(clause.Alias), constant(isUnknown))
	default:
		l.ExportsAll = true
	}
	l.addImport(finder, s.FromClause.ModuleSpecifier, names)
}
