# The apps name this URL, whatever the clone's own remote is.
repo-urls:
  - https://git.example.com/shop/gitops.git
