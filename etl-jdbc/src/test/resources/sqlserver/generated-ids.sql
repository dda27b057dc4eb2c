declare @result int; exec @result = sp_getapplock @Resource = @P0, @LockMode = 'Exclusive'; select @result
-- N'millrace c45d0c97-79fc-36ae-b6b6-5705c2c8f99f'
select top (1) 1 from "dbo"."parent" with (tablockx, holdlock)
select count(*) from "dbo"."parent" where ((1 = 1
) and exists (select 1 "one" from "dbo"."child" "millrace_child" where "parent"."id" = "millrace_child"."parent_id"))
delete from "dbo"."parent" where (1 = 1
)
select "size", "id" from "dbo"."kinds" where "size" is not null order by "id" offset 0 rows fetch next 4096 rows only
select "size", "id" from "dbo"."kinds" where "size" is not null and "id" > @P0 order by "id" offset 0 rows fetch next 4096 rows only
-- 4096
declare @result int; exec @result = sp_getapplock @Resource = @P0, @LockMode = 'Exclusive'; select @result
-- N'millrace a1f9d4ff-6d10-3fc5-b0c9-8de7fc722faf'
select max("id") from "dbo"."kinds"
select "size", "id" from "dbo"."kinds" where "size" is not null order by "id" offset 0 rows fetch next 4096 rows only
select "size", "id" from "dbo"."kinds" where "size" is not null and "id" > @P0 order by "id" offset 0 rows fetch next 4096 rows only
-- 4096
INSERT BULK "dbo"."kinds" ([size] INT )  with (CHECK_CONSTRAINTS, FIRE_TRIGGERS, KEEP_NULLS)
-- -5
select "size", "id" from "dbo"."kinds" where "size" is not null and "size" in (@P0) order by "id"
-- -5
INSERT BULK "dbo"."parent" ([kind_id] INT )  with (CHECK_CONSTRAINTS, FIRE_TRIGGERS, KEEP_NULLS)
-- 5000
IF @@TRANCOUNT > 0 COMMIT TRAN
