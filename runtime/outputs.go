package runtime

import "bgltools/schema/value"

// Report implements component.Call.
func (c *call) Report(values *value.Object) error {
	if c.frame.caller == nil || c.node.Bubbles() {
		return c.emit(c.place(), values)
	}
	c.frame.returned = c.bindPaths(values.Without("schema"))
	return nil
}

// Output implements component.Call.
func (c *call) Output(node string, values *value.Object) error {
	at := c.place()
	at.Path = append(at.Path, node)
	return c.emit(at, values)
}

// emit reports an output at the top of the run, which in invoke mode ends it.
func (c *call) emit(at Place, values *value.Object) error {
	if c.run.end != nil {
		return errEnded
	}
	top := c.frame.top()
	if top.invoked {
		if err := c.AwaitTurn(c.run.ctx); err != nil {
			return err
		}
	}
	c.run.gaveOutput = true
	if c.run.OnOutput != nil {
		c.report(at, func(at Place) { c.run.OnOutput(at, values.Without("schema"), values.Object("schema")) })
	}
	if top.invoked {
		return c.finish(Done, "")
	}
	return nil
}
