package command

type scripts struct{}
