package download

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"bgltools/runtime/component"
	"bgltools/runtime/loader"
	"bgltools/schema"
)

func (p *planner) downloads() string {
	return filepath.Join(filepath.Dir(p.configPath), loader.DownloadFolder)
}

// mirror returns the replacement that keeps the files of a URL's folder in downloads.
func (p *planner) mirror(address string) (replacement, error) {
	parsed, err := url.Parse(loader.NormalURL(address))
	if err != nil {
		return replacement{}, err
	}
	if parsed.User != nil {
		return replacement{}, errors.New("its URL holds a password, which must not go into the config")
	}
	host := loader.MirrorName(parsed.Host)
	folder, _ := path.Split(cmp.Or(parsed.EscapedPath(), "/"))
	root := parsed.Scheme + "://" + parsed.Host + "/"
	mirrored, err := loader.Replacements{root: filepath.Join(p.downloads(), host)}.Path(root + folder[1:] + "any.json")
	if err != nil || !filepath.IsLocal(host) {
		return replacement{}, errors.New("its URL gives no name for a folder")
	}
	return replacement{root + folder[1:], filepath.Dir(mirrored)}, nil
}

func (p *planner) addRemote(ctx context.Context, address string) error {
	local, err := p.replace.Path(address)
	if err != nil {
		return err
	}
	if local == "" {
		if bare, _, hasQuery := strings.Cut(address, "?"); hasQuery {
			p.Notes = append(p.Notes, fmt.Sprintf("%s stays remote, since a file cannot stand for a URL with a query.", bare))
			return nil
		}
		added, err := p.mirror(address)
		if err != nil {
			return err
		}
		p.replace[added.prefix], p.replacements = added.folder, append(p.replacements, added)
		if local, err = p.replace.Path(address); err != nil {
			return err
		}
	}
	if loader.Within(p.downloads(), local) {
		return p.addBoard(ctx, address, local)
	}
	// The user keeps that folder, so nothing is written there.
	if doc, err := p.Request.Files.Open(local); err == nil {
		p.visit(source{doc: doc})
	}
	return nil
}

func (p *planner) addBoard(ctx context.Context, address, local string) error {
	from, err := p.obtain(ctx, address, local)
	if from.doc == nil {
		return err
	}
	if len(from.doc.Graphs) == 0 || !from.doc.IsKit && !from.doc.Board.Runnable() {
		return errors.New("it is not a board")
	}
	p.visit(from)
	return nil
}

// obtain returns the file that is or will be at local. It has no document if it has been met before, or if the plan only lists.
func (p *planner) obtain(ctx context.Context, address, local string) (source, error) {
	if p.seen[local] {
		return source{}, p.refuseTwin(ctx, address, local)
	}
	if doc, err := p.Request.Files.Open(local); !p.Update && !errors.Is(err, fs.ErrNotExist) {
		return source{doc, address, address}, err
	}
	if len(p.Plan.Files) == maxFiles {
		return source{}, fmt.Errorf("that is more than the limit of %d files for one download", maxFiles)
	}
	if p.Fetch == nil {
		p.seen[local] = true
		p.Plan.Files = append(p.Plan.Files, File{URL: address, Path: local})
		return source{}, nil
	}
	reply, err := p.get(ctx, address)
	if err != nil {
		return source{}, err
	}
	text, err := loader.Text(reply.Body)
	if err != nil {
		return source{}, err
	}
	doc := schema.Parse(local, text)
	if len(doc.Errors) > 0 {
		return source{}, fmt.Errorf("it is not valid JSON: %w", doc.Errors[0].Explain(text))
	}
	p.Plan.Files = append(p.Plan.Files, File{address, local, reply.Body})
	return source{doc, address, reply.URL.String()}, nil
}

func (p *planner) get(ctx context.Context, address string) (*component.Response, error) {
	target, err := url.Parse(address)
	if err != nil {
		return nil, err
	}
	reply, err := component.Download(ctx, p.Fetch, target)
	if err != nil {
		return nil, err
	}
	return reply, verify(address, reply.Body)
}

// refuseMoved is for a file that was redirected, say from /latest/a.json to /v2/a.json. In a run its "b.json" means /v2/b.json,
// but the copy's means that of /latest/b.json, which is address. So the copy is true only if both lead to the same place.
func (p *planner) refuseMoved(ctx context.Context, from source, written, address string) error {
	meant, err := loader.Locate(from.servedAt, written)
	if err != nil || meant == address {
		return err
	}
	original, err := p.get(ctx, meant)
	if err != nil {
		return err
	}
	if copied, err := p.get(ctx, address); err == nil && copied.URL.String() == original.URL.String() {
		return nil
	}
	return fmt.Errorf("the board has moved, so that means %s, and in a copy it would mean %s: name the board as %s", meant, address, from.servedAt)
}

// refuseTwin fails if the file at local is to hold another URL's board, which differs. A query or a second scheme can bring that about.
func (p *planner) refuseTwin(ctx context.Context, address, local string) error {
	i := slices.IndexFunc(p.Plan.Files, func(file File) bool { return file.Path == local })
	if i < 0 || p.Fetch == nil || loader.NormalURL(p.Plan.Files[i].URL) == loader.NormalURL(address) {
		return nil
	}
	reply, err := p.get(ctx, address)
	if first := p.Plan.Files[i]; err == nil && !bytes.Equal(reply.Body, first.content) {
		return fmt.Errorf("its copy would be the same file as that of %s, which is another board", first.URL)
	}
	return err
}

// maxFiles stops a server whose boards name new boards without end.
const maxFiles = 1000
