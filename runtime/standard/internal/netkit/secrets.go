package netkit

import (
	"context"
	"errors"
	"fmt"

	"bgltools/runtime/component"
	"bgltools/schema/jsontree"
	"bgltools/schema/value"
)

func secretsDefinition() *component.Definition {
	return &component.Definition{
		Name: "secrets",
		Doc: "Gives secrets, such as API keys, each on a port of its name. " +
			"A secret is an environment variable that the user granted with `--secret`, or typed when asked, and it is shown as `***` everywhere. " +
			"The node fails as a whole if one is not granted or is empty.",
		Ports: component.Ports{
			Inputs: []component.Port{
				{Name: "keys", Type: component.Array, Accepts: component.Array, Required: true, Doc: "The names of the secrets."},
			},
			OtherOutputs: component.AnyOthers,
		},
		Refine: refineSecrets,
		Run:    readSecrets,
	}
}

func refineSecrets(site component.Site, ports *component.Ports) {
	keys := component.Fixed(site, "keys")
	if !keys.Is(jsontree.Array) {
		return
	}
	ports.OtherOutputs = component.NoOthers
	listed := map[string]bool{}
	for _, key := range keys.Items() {
		if name := key.Str(); name != "" && !listed[name] {
			listed[name] = true
			ports.Outputs = append(ports.Outputs, component.Port{Name: name, Type: component.String, Doc: "The secret of this name."})
		}
	}
}

func readSecrets(ctx context.Context, call component.Call, inputs *value.Object) (*value.Object, error) {
	keys, isList := inputs.Get("keys").([]value.Value)
	if !isList {
		return nil, errors.New(`the port "keys" needs a list of the secrets' names`)
	}
	secrets := value.NewObject(len(keys))
	for _, key := range keys {
		name, _ := key.(string)
		if name == "" {
			return nil, fmt.Errorf(`the port "keys" lists %s, which is not the name of a secret`, value.JSON(key))
		}
		secret, err := call.Secret(ctx, name)
		if err != nil {
			return nil, err
		}
		secrets.Set(name, secret)
	}
	return secrets, nil
}
