apiVersion: v2
name: api
version: 1.0.0
description: A web server that answers with one message
