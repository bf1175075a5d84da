apiVersion: v2
name: store
version: 1.1.0
description: A key-value store that keeps its data in memory
