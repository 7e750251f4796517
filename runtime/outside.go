package runtime

import (
	"context"
	"errors"

	"bgltools/runtime/component"
)

var errNoHost = errors.New("this run has no access to the network or to secrets")

// Fetch implements component.Call.
func (c *call) Fetch(ctx context.Context, request *component.Request) (*component.Response, error) {
	if c.run.Host == nil {
		return nil, errNoHost
	}
	var x *Exchange
	if c.journal != nil {
		x = c.journal.Recall(ctx, c, request)
	}
	if x == nil {
		x = c.send(ctx, request)
	}
	if c.hooked != nil {
		c.hooked.Exchanges = append(c.hooked.Exchanges, *x)
	}
	return x.Response, c.hostError(ctx, x.Err)
}

func (c *call) send(ctx context.Context, request *component.Request) *Exchange {
	if c.run.OnWait != nil {
		defer c.reportWait("a reply from " + request.URL.Host)()
	}
	x := &Exchange{Request: request, Err: c.awaitSending(ctx, request)}
	if x.Err != nil {
		return x
	}
	if at := c.place(); at.IsWritten() {
		request.Node = at.Graph.FullName(at.ID())
	}
	request = c.withBaton(request)
	ctx = component.WithOrder(ctx, hostOrder{c})
	c.run.unlocked(func() {
		if c.journal == nil {
			x.Response, x.Err = c.run.Host.Fetch(ctx, request)
		} else {
			x.Response, x.Err = c.journal.Send(ctx, c.run.Host, request)
		}
	})
	return x
}

// withBaton lets a request's OnPiece use the visit, though the Host calls it while the visit has given up the baton.
func (c *call) withBaton(request *component.Request) *component.Request {
	if request.OnPiece == nil {
		return request
	}
	guarded := *request
	guarded.OnPiece = func(piece []byte) {
		c.run.baton.Lock()
		defer c.run.baton.Unlock()
		request.OnPiece(piece)
	}
	return &guarded
}

// reportWait tells OnWait of a wait, and returns the function that tells it of the end.
func (c *call) reportWait(what string) func() {
	tell := func(what string) { c.report(c.place(), func(at Place) { c.run.OnWait(at, what) }) }
	tell(what)
	return func() { tell("") }
}

// Secret implements component.Call.
func (c *call) Secret(ctx context.Context, name string) (string, error) {
	if c.run.Host == nil {
		return "", errNoHost
	}
	// The first read may ask the user, and decides which remote boards the run can load.
	if secret, read := c.run.secrets[name]; read {
		return secret, nil
	}
	if err := c.AwaitTurn(ctx); err != nil {
		return "", err
	}
	secret, err := c.run.Host.Secret(ctx, name)
	if err != nil {
		return "", c.hostError(ctx, err)
	}
	c.run.secrets[name] = secret
	if c.journal != nil {
		c.journal.Hide(name, secret)
	}
	return secret, nil
}

// hostError ends the run at once on a fatal error, so that no component can swallow it.
func (c *call) hostError(ctx context.Context, err error) error {
	if err == nil {
		return nil
	}
	err = c.run.advised(err)
	if _, fatal := errors.AsType[*component.Fatal](err); fatal && ctx.Err() == nil {
		_ = c.finish(Failed, err.Error())
	}
	return err
}

// RejectSecret implements component.Call.
func (c *call) RejectSecret(name string) {
	if c.run.Host != nil {
		c.run.Host.RejectSecret(name)
	}
}
