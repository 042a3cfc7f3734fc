# Publishes the course on each push. In the repository's Settings, set Pages > Source to GitHub Actions.
name: Pages

on:
  push:
    branches: [main, master]
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: pages

jobs:
  build:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.13"
{%- if source.startswith("git+") %}
      - uses: actions/setup-node@v7
        with:
          node-version: "24"
{%- endif %}
      # The lab is on no registry, so never install it by name: that name could be anyone's.
      - run: python -m pip install "{{ source }}"
      - run: graph-lab build --strict --out dist
      - uses: actions/upload-pages-artifact@v5
        with:
          path: dist

  deploy:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: {{ "${{ steps.deployment.outputs.page_url }}" }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v5
