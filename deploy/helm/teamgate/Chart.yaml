apiVersion: v2
name: teamgate
description: A governed gateway for the Model Context Protocol
type: application
version: 0.1.0
appVersion: 0.1.0
