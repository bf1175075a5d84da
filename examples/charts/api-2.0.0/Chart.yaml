apiVersion: v2
name: api
version: 2.0.0
description: A web server that answers with one message
