channels:
  - conda-forge
dependencies:
  - python>=3.11
  - charset-normalizer>=3.4
  - jinja2>=3.1
  - matplotlib-base>=3.10
  - mpi4py>=4.1
  - mpich>=4.3
  - numpy>=2.2
  - pandas>=3.0
  - pyarrow>=21
  - pydantic>=2.11
  - pygments>=2.18
  - pyyaml>=6
  - scipy>=1.15
  - pip
  - pip:
      - python-calamine>=0.12
      - snakemake>=9.27,<10
